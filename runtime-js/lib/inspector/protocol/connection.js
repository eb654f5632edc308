// One client's conversation in the DevTools protocol, over a socket, from another thread or from a `Session`.

import { load } from 'native:loader';
import { kindOf } from 'native:protocol';
import {
  INVALID_PARAMS,
  INVALID_REQUEST,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  ProtocolError,
  SERVER_ERROR,
} from '../errors.js';

/** Each makes an object whose functions are the domain's commands. Its `events` are for the runtime to call. */
const DOMAINS = {
  __proto__: null,
  Runtime: (connection) => load('inspector/protocol/runtime.js').createRuntime(connection),
  Console: (connection) => load('inspector/protocol/console.js').createConsole(connection),
  Debugger: (connection) => load('inspector/protocol/debugger.js').createDebugger(connection),
  Profiler: () => load('inspector/profiler.js').createProfiler(),
  HeapProfiler: (connection) => load('inspector/heap-profiler.js').createHeapProfiler(connection),
  Network: (connection) => load('inspector/protocol/network.js').createNetwork(connection),
  NodeRuntime: (connection) => load('inspector/protocol/start.js').createNodeRuntime(connection),
  NodeWorker: (connection) => load('inspector/protocol/workers.js').createNodeWorker(connection),
  Target: (connection) => load('inspector/protocol/workers.js').createTarget(connection),
};

export const connections = new Set();

/** That domain of each client that has used it. */
export const domainsNamed = (name, clients = connections) =>
  [...clients].flatMap((connection) => connection.domains.get(name) ?? []);

function parseRequest(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw new ProtocolError('Message must be a valid JSON', PARSE_ERROR);
  }
}

export class Connection {
  domains = new Map();
  /** Whether the program's end waits for it to leave, with its context still there. */
  lingers = false;
  /** How many asynchronous stacks it wants behind each stack. */
  asyncDepth = 0;
  #send;
  #objects;

  /**
   * @param {'socket' | 'thread' | 'session'} kind
   * @param {(text: string) => void} send
   */
  constructor(kind, send) {
    this.kind = kind;
    this.#send = send;
    connections.add(this);
  }

  /** The values that the client holds. */
  get objects() {
    this.#objects ??= new (load('inspector/protocol/remote-objects.js').RemoteObjects)();
    return this.#objects;
  }

  send(message) {
    if (connections.has(this)) this.#send(JSON.stringify(message));
  }

  notify(method, params) {
    this.send({ method, params });
  }

  domain(name) {
    if (name in DOMAINS && !this.domains.has(name)) this.domains.set(name, DOMAINS[name](this));
    return this.domains.get(name);
  }

  #perform({ id, method, params }) {
    if (!Number.isInteger(id))
      throw new ProtocolError("Message must have integer 'id' property", INVALID_REQUEST);
    if (typeof method !== 'string')
      throw new ProtocolError("Message must have string 'method' property", INVALID_REQUEST);
    const [name, command] = method.split('.');
    const domain = this.domain(name);
    if (!domain || !Object.hasOwn(domain, command) || typeof domain[command] !== 'function')
      throw new ProtocolError(`'${method}' wasn't found`, METHOD_NOT_FOUND);
    if (typeof (params ?? {}) !== 'object') throw new ProtocolError('Invalid parameters', INVALID_PARAMS);
    return domain[command](params ?? {});
  }

  /** Answers at once, unless the command waits for a promise. Whatever goes wrong goes to the client. */
  receive(text) {
    let request;
    const succeed = (result = {}) => this.send({ id: request.id, result });
    const fail = (error) => {
      const code = error instanceof ProtocolError ? error.code : SERVER_ERROR;
      this.send({ id: request?.id, error: { code, message: `${error?.message}` } });
    };
    let result;
    try {
      request = parseRequest(text);
      if (request.sessionId !== undefined) return this.domain('Target').events.forward(request);
      result = this.#perform(request);
    } catch (error) {
      return fail(error);
    }
    if (kindOf(result) === 'Promise') result.then(succeed, fail);
    else succeed(result);
  }

  close() {
    connections.delete(this);
    for (const domain of this.domains.values()) domain?.disable();
  }
}
