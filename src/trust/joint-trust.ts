import { isTrusted, type Provenance } from './provenance.js';

/** What is drawn from several runs is no more trusted than the least trusted of them. */
export function withJointTrust<T extends Provenance>(own: T, others: readonly Provenance[]): T {
  const untrusted = [own, ...others].find((provenance) => !isTrusted(provenance));
  return untrusted ? { ...own, producerTrustClass: untrusted.producerTrustClass } : own;
}
