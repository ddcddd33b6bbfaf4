// Trust is about what an output's text may do to its reader, and what it may give away. An output's *provenance* says
// who produced it. Untrusted text is shown in an *envelope*, and a *scan* warns of text that reads like instructions.

const TRUSTED_CLASSES = ['first-party-built-in', 'first-party-user-defined', 'skill-trusted'] as const;
const UNTRUSTED_CLASSES = ['skill-untrusted', 'mcp-derived', 'web-search', 'channel-inbound'] as const;
export const SENSITIVITY_TIERS = ['public', 'internal', 'secret'] as const;

/** Any other string is accepted, and is untrusted. */
export type TrustClass =
  (typeof TRUSTED_CLASSES)[number] | (typeof UNTRUSTED_CLASSES)[number] | (string & {});
export type SensitivityTier = (typeof SENSITIVITY_TIERS)[number];
/** The host's own description of a producer: a name, or any object that JSON can hold. */
export type ProducerSource = string | Readonly<Record<string, unknown>>;

/** Text that reads like an instruction to a model. */
export interface Finding {
  line: number;
  kind: string;
}

/** Where an output came from. These are also the sidecar's keys. */
export interface Provenance {
  producerTrustClass?: TrustClass;
  source?: ProducerSource;
  sensitivity?: SensitivityTier;
  /** Absent when the scan did not finish. */
  imperativePatternsPresent?: boolean;
  imperativeFindings?: Finding[];
}

export function isTrusted({ producerTrustClass }: Provenance): boolean {
  return TRUSTED_CLASSES.some((trusted) => trusted === producerTrustClass);
}
