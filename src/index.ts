export { type ClearOptions, type ClearResult, clear } from './api/clear.js';
export { type DetachedRun, type DetachOptions, detach } from './api/detach.js';
export { type DiffedRun, type DiffResult, diff } from './api/diff.js';
export { type ExcerptOptions, excerpt } from './api/excerpt.js';
export { type FailuresOptions, type FailuresResult, failures } from './api/failures.js';
export { type Followed, type FollowOptions, follow } from './api/follow.js';
export { type GrepOptions, type GrepResult, grep } from './api/grep.js';
export { type ListOptions, type ListResult, list } from './api/list.js';
export { type ReadOptions, type ReadResult, read, readRaw } from './api/read.js';
export { type Command, type RunOptions, run } from './api/run.js';
export { type ShowOptions, type ShowTarget, show } from './api/show.js';
export { type StopResult, stop } from './api/stop.js';
export type { StoredReply } from './api/stored-reply.js';
export { type SweepOptions, type SweepResult, sweep } from './api/sweep.js';
export type { ToolDefinition } from './api/tool-definitions.js';
export { createTools, type ResultOptions, type SpillTools } from './api/tools.js';
export { type WaitOptions, type WaitProgress, type WaitResult, wait } from './api/wait.js';
export { createSpillWriter, type SpillWriterOptions, storeRoot } from './api/writer/create-writer.js';
export {
  endRun,
  type RunStatus,
  type SpillWriter,
  shouldClearRun,
  type WriteRequest,
} from './api/writer/spill-writer.js';
export type { OutputChunk, Reply } from './capture/reply.js';
export type { DiffGroup } from './compare/report.js';
export { SpillError, type SpillErrorCode } from './errors.js';
export type { Outline } from './excerpt/outline/outliner.js';
export type { NumberedLine } from './failures/details.js';
export type { Failure } from './failures/failure.js';
export type { MatchGroup } from './grep/groups.js';
export type { MatchRow } from './grep/rows.js';
export type { Outcome } from './outcome.js';
export type { ListedFailure } from './read/failure-list.js';
export type { ListedOutput } from './read/listed-output.js';
export type { ReplyLine } from './reply/frame.js';
export type { Gap, Part, ShownLines } from './reply/parts.js';
export { budgetForContext } from './settings/budget.js';
export type { Options } from './settings/settings.js';
export type { Finding, ProducerSource, Provenance, SensitivityTier, TrustClass } from './trust/provenance.js';
export { isTrusted } from './trust/provenance.js';
