// node:https. Each half is loaded when it is first used.

import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';

const globalAgents = () => load('http/client/agent.js').globalAgents;

function request(...args) {
  const [options, callback] = load('http/client/options.js').requestArguments(...args);
  options._defaultAgent = globalAgents().https;
  return new (load('http/client/request.js').ClientRequest)(options, callback);
}

const https = {
  request,

  get: function get(url, options, callback) {
    const started = request(url, options, callback);
    started.end();
    return started;
  },

  createServer: function createServer(options, requestListener) {
    return new (load('https/server.js').Server)(options, requestListener);
  },

  get globalAgent() {
    return globalAgents().https;
  },

  set globalAgent(agent) {
    globalAgents().https = agent;
  },
};

defineLazyExports(https, 'https/agent.js', ['Agent']);
defineLazyExports(https, 'https/server.js', ['Server']);

export default https;

// Agents that serve both protocols, as most proxy agents do, look for this name on the stack to tell them apart.
//# sourceURL=node:https
