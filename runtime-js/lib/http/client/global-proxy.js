// http.setGlobalProxyFromEnv.

import { load } from 'native:loader';
import { validateObject } from '../../internal/validators.js';
import { Agent, globalAgentOptions, globalAgents } from './agent.js';

/** Sends `http`, `https` and `fetch` through the proxies that `proxyEnv` names. Returns what undoes it. */
export function setGlobalProxyFromEnv(proxyEnv = process.env) {
  validateObject(proxyEnv, 'proxyEnv');
  const options = globalAgentOptions(proxyEnv);
  const replacements = {
    proxyEnv,
    http: new Agent(options),
    https: new (load('https/agent.js').Agent)(options),
  };
  const previous = { ...globalAgents };
  Object.assign(globalAgents, replacements);
  return () => {
    Object.assign(globalAgents, previous);
  };
}
