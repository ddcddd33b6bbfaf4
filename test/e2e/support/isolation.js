import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';

const routes = readFileSync('/proc/net/route', 'utf8').trim().split('\n').slice(1);
if (!process.env.E2E_MODULES || Object.keys(networkInterfaces()).join() !== 'lo' || routes.length > 0) {
  throw new Error('A harness may run only where the network has loopback alone. Use `npm run test:e2e`.');
}
