import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort, errorMessage, SpillError } from '../../errors.js';
import { checkId, checkToolCallId } from '../../ids.js';
import { UNKNOWN_OUTCOME } from '../../outcome.js';
import { parseTier } from '../../settings/options.js';
import { invalidOption } from '../../settings/quantities.js';
import type { Settings } from '../../settings/settings.js';
import { sweepIfDue } from '../../store/auto-sweep.js';
import { callOf, outputFileOf } from '../../store/layout.js';
import { OutputFile, outputExistsError, outputPath } from '../../store/output-file.js';
import { Repeat } from '../../store/repeat.js';
import type { OutputRecord } from '../../store/sidecar.js';
import { toBuffer } from '../../text/bytes.js';
import { oneLine } from '../../text/format.js';
import { View } from '../../text/view.js';
import type { ProducerSource, SensitivityTier } from '../../trust/provenance.js';
import { withScan } from '../../trust/scan.js';
import { watchForSecrets } from '../../trust/secrets/secrets.js';
import type { WriteRequest } from './spill-writer.js';

/** Saves one whole body as `<root>/<runId>/<toolCallId>.<extension>`, or throws and leaves nothing. A repeat is no error. */
export function writeOutput(request: WriteRequest, settings: Settings): { path: string; bytes: number } {
  const session = checkId('runId', request.runId);
  const call = checkToolCallId('toolCallId', request.toolCallId);
  const extension = checkExtension(call, request.extension);
  const body = toBuffer(checkBody(request));
  const record = recordFor(request, View.of(body), settings);
  const repeat = Repeat.at(outputPath({ ...settings, session, extension }, call), settings);
  if (repeat) {
    try {
      repeat.push(body);
      repeat.confirm(record);
      return { path: repeat.output.saved.path, bytes: body.length };
    } finally {
      repeat.output.close();
    }
  }
  let file: OutputFile | undefined;
  try {
    refuseUsedCall(join(settings.root, session), call);
    file = OutputFile.create({ ...settings, session, call, extension }, { ...record, lineIndex: undefined });
    file.append(body);
    const path = file.commit(record);
    file.close();
    sweepIfDue(settings, file.path);
    return { path, bytes: body.length };
  } catch (cause) {
    file?.discard();
    if (cause instanceof SpillError) throw cause;
    throw new SpillError('STORE_FAILED', `the output could not be saved: ${oneLine(errorMessage(cause))}`, {
      cause,
    });
  }
}

function checkExtension(call: string, extension: unknown): string {
  const file = `${call}.${extension}`;
  // The second test keeps a body from taking the name of a sidecar or an unfinished file.
  if (
    typeof extension === 'string' &&
    /^[a-z0-9][\w-]{0,15}$/i.test(extension) &&
    outputFileOf(file) === file
  )
    return extension;
  throw new SpillError(
    'INVALID_ID',
    `extension needs 1 to 16 letters or digits and no dot, got "${oneLine(String(extension), 40)}". Try txt or json.`,
  );
}

function checkBody({ body, sensitivityTier }: WriteRequest): string | Uint8Array {
  if (sensitivityTier !== undefined && parseTier('sensitivityTier', sensitivityTier) === 'secret') {
    throw new SpillError(
      'SECRET_OUTPUT',
      'secret output is never written to disk. Use excerpt(), which works from memory.',
    );
  }
  if (typeof body === 'string' || body instanceof Uint8Array) return body;
  throw invalidOption(
    'body',
    'a string or bytes',
    typeof body,
    'Serialise it first, for instance with JSON.stringify.',
  );
}

function recordFor(request: WriteRequest, view: View, { scanBudgetMs, env }: Settings): OutputRecord {
  const {
    producerTrustClass,
    producerSource: source,
    sensitivityTier: sensitivity,
    imperativePatternsPresent,
  } = request;
  const record: OutputRecord = {
    ...UNKNOWN_OUTCOME,
    startedAtMs: Date.now(),
    bytes: view.source.size,
    lines: view.lineCount,
    lineIndex: view.index,
    producerTrustClass: typeof producerTrustClass === 'string' ? producerTrustClass : undefined,
    source: source as ProducerSource | undefined,
    sensitivity: sensitivity as SensitivityTier | undefined,
    secrets: watchForSecrets(undefined, env).watcher.watchFrom(view.source, 0).places,
  };
  if (imperativePatternsPresent === false) return { ...record, imperativePatternsPresent };
  // A host's finding stands, and the scan adds the line numbers.
  const scanned = withScan(record, view, { budgetMs: scanBudgetMs });
  return imperativePatternsPresent === true ? { ...scanned, imperativePatternsPresent } : scanned;
}

/** Under another extension too, or the id would no longer name one output. */
function refuseUsedCall(folder: string, call: string): void {
  const names = bestEffort(() => readdirSync(folder)) ?? [];
  const used = names.find((name) => name.startsWith(`${call}.`) && callOf(outputFileOf(name)) === call);
  if (used) throw outputExistsError(join(folder, outputFileOf(used)));
}
