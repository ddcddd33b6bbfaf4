import { Cleaner } from '../text/clean.js';
import { type EarlyReader, takeOver } from '../text/head-start.js';
import { countNewlines } from '../text/line-index.js';
import { lineBlocks, unmasked, wholeLinesAt } from '../text/source.js';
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
  const scan = takeOver(view, InstructionScan) ?? new InstructionScan(provenance, options.budgetMs);
  return { ...provenance, ...scan.finish(view, options.isPartial) };
}

/** The search of one output for text that reads like instructions. It can be done bit by bit, as the output grows. */
export class InstructionScan implements EarlyReader {
  bytes = 0;
  private readonly cleaner = new Cleaner();
  private readonly findings = new Map<number, Finding>();
  private readonly hopelessBytes: number;
  private leftMs: number;
  private overlap = Buffer.alloc(0);

  constructor(provenance: Provenance, budgetMs = SCAN_BUDGET_MS) {
    this.leftMs = budgetMs;
    this.hopelessBytes = isTrusted(provenance) ? budgetMs * HOPELESS_BYTES_PER_MS : Number.POSITIVE_INFINITY;
  }

  advance(soFar: View): boolean {
    const block = this.canGoOn(soFar) ? wholeLinesAt(soFar.source, this.bytes) : undefined;
    if (block) this.scanBlock(block, soFar);
    return block !== undefined;
  }

  /** Scans the rest. */
  finish(
    view: View,
    isPartial = false,
  ): Pick<Provenance, 'imperativePatternsPresent' | 'imperativeFindings'> {
    for (const { bytes } of lineBlocks(unmasked(view.source), this.bytes)) {
      if (!this.canGoOn(view)) break;
      this.scanBlock(bytes, view);
    }
    const imperativeFindings = [...this.findings.values()].slice(0, MAX_FINDINGS);
    if (imperativeFindings.length > 0) return { imperativePatternsPresent: true, imperativeFindings };
    return this.bytes === view.source.size && !isPartial ? { imperativePatternsPresent: false } : {};
  }

  private canGoOn({ source }: View): boolean {
    return this.leftMs > 0 && this.findings.size < MAX_FINDINGS && source.size <= this.hopelessBytes;
  }

  private scanBlock(bytes: Buffer, view: View): void {
    const startedAt = process.hrtime.bigint();
    const block = this.cleaner.clean(bytes, this.overlap);
    for (const { newlines, kind } of findInstructions(block, MAX_FINDINGS)) {
      const line = view.lineAt(this.bytes) - countNewlines(this.overlap) + newlines;
      if (!this.findings.has(line)) this.findings.set(line, { line, kind });
    }
    this.overlap = Buffer.from(block.subarray(-OVERLAP_BYTES));
    this.bytes += bytes.length;
    this.leftMs -= Number(process.hrtime.bigint() - startedAt) / 1e6;
  }
}
