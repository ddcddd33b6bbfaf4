import { Cleaner } from '../text/clean.js';
import { countNewlines } from '../text/line-index.js';
import { lineBlocks } from '../text/source.js';
import type { View } from '../text/view.js';
import { findInstructions } from './find-instructions.js';
import { type Finding, isTrusted, type Provenance } from './provenance.js';

const SCAN_BUDGET_MS = 250;
/** More than the budget allows on any common machine. */
const HOPELESS_BYTES_PER_MS = 256 * 1024;
/** Carried into the next block, so that a phrase across their boundary is found. */
const OVERLAP_BYTES = 512;
const MAX_FINDINGS = 10;

interface ScanOptions {
  budgetMs?: number;
  /** The view lacks part of the output, so finding nothing proves nothing. */
  isPartial?: boolean;
}

/** Adds the scan's result: found, not found, or no key at all if it ran out of time. */
export function withScan<T extends Provenance>(provenance: T, view: View, options: ScanOptions = {}): T {
  const { budgetMs = SCAN_BUDGET_MS, isPartial = false } = options;
  if (isTrusted(provenance) && view.source.size > budgetMs * HOPELESS_BYTES_PER_MS) return provenance;
  const deadline = Date.now() + budgetMs;
  const cleaner = new Cleaner();
  const findings = new Map<number, Finding>();
  let overlap = Buffer.alloc(0);
  let finished = true;

  for (const { bytes, offset } of lineBlocks(view.source)) {
    finished = Date.now() < deadline && findings.size < MAX_FINDINGS;
    if (!finished) break;
    const block = cleaner.clean(bytes, overlap);
    for (const { newlines, kind } of findInstructions(block, MAX_FINDINGS)) {
      const line = view.lineAt(offset) - countNewlines(overlap) + newlines;
      if (!findings.has(line)) findings.set(line, { line, kind });
    }
    overlap = Buffer.from(block.subarray(-OVERLAP_BYTES));
  }

  if (findings.size === 0)
    return finished && !isPartial ? { ...provenance, imperativePatternsPresent: false } : provenance;
  const imperativeFindings = [...findings.values()].slice(0, MAX_FINDINGS);
  return { ...provenance, imperativePatternsPresent: true, imperativeFindings };
}
