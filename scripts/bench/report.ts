import type { Timing } from './rig.js';

export interface Limits {
  /** The floor, which must hold. */
  ratio?: number;
  goal?: number;
  peakMb?: number;
}

export const FLAT = { peakMb: 100 };
/** Ten times the input may take ten times as long, with some room for noise. */
export const LINEAR = { ratio: 13, ...FLAT };

export function heading(title: string): void {
  console.log(`\n${title}`);
}

function formatMs(ms: number): string {
  if (!Number.isFinite(ms)) return 'over its limit';
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;
}

/** Prints a job's time as a ratio to its reference's, and whether that is within its floor. */
export function report(
  name: string,
  timing: Timing,
  referenceName: string,
  reference: Timing,
  limits: Limits = {},
): void {
  const ratio = timing.ms / reference.ms;
  const floors = [limits.ratio && `${limits.ratio}×`, timing.peakMb && limits.peakMb && `${limits.peakMb} MB`]
    .filter(Boolean)
    .join(', ');
  const holds =
    ratio <= (limits.ratio ?? Number.POSITIVE_INFINITY) &&
    (timing.peakMb ?? 0) < (limits.peakMb ?? Number.POSITIVE_INFINITY);
  const columns = [
    name.padEnd(44),
    formatMs(timing.ms).padStart(9),
    (timing.peakMb ? `${timing.peakMb.toFixed(0)} MB` : '').padStart(7),
    (Number.isFinite(ratio) ? `${ratio.toFixed(2)}×` : '').padStart(7),
    `${referenceName} (${formatMs(reference.ms)})`.padEnd(36),
    floors && `floor ${floors}: ${holds ? 'holds' : 'MISSED'}`,
    limits.goal && `(goal ${limits.goal}×)`,
  ];
  console.log(`  ${columns.join(' ').trimEnd()}`);
}
