// One client's conversation in the DevTools protocol, whether over a socket or from a `Session`.

import { load } from 'native:loader';
import { INVALID_REQUEST, METHOD_NOT_FOUND, PARSE_ERROR, ProtocolError, SERVER_ERROR } from './errors.js';

const DOMAINS = {
  __proto__: null,
  Runtime: (connection) => load('inspector/runtime.js').createRuntime(connection),
  Profiler: () => load('inspector/profiler.js').createProfiler(),
  HeapProfiler: (connection) => load('inspector/heap-profiler.js').createHeapProfiler(connection),
};

function parseRequest(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw new ProtocolError('Message must be a valid JSON', PARSE_ERROR);
  }
}

export class Connection {
  #domains = new Map();
  #send;
  #objects;

  /**
   * @param {(text: string) => void} send
   * @param {() => void} [onRun] Called when the client lets a waiting script go on.
   */
  constructor(send, onRun) {
    this.#send = (message) => send(JSON.stringify(message));
    this.onRun = onRun;
  }

  /** The values that the client holds. */
  get objects() {
    this.#objects ??= new (load('inspector/remote-objects.js').RemoteObjects)();
    return this.#objects;
  }

  notify(method, params) {
    this.#send({ method, params });
  }

  #perform({ id, method, params }) {
    if (!Number.isInteger(id))
      throw new ProtocolError("Message must have integer 'id' property", INVALID_REQUEST);
    if (typeof method !== 'string')
      throw new ProtocolError("Message must have string 'method' property", INVALID_REQUEST);
    const [name, command] = method.split('.');
    if (name === 'Debugger') throw new ProtocolError('Breakpoints and stepping are not implemented in Coil');
    if (name in DOMAINS && !this.#domains.has(name)) this.#domains.set(name, DOMAINS[name](this));
    const domain = this.#domains.get(name);
    if (!domain || !Object.hasOwn(domain, command))
      throw new ProtocolError(`'${method}' wasn't found`, METHOD_NOT_FOUND);
    return domain[command](params ?? {});
  }

  /** Answers at once, unless the command waits for a promise. Whatever goes wrong goes to the client. */
  receive(text) {
    let request;
    const succeed = (result = {}) => this.#send({ id: request.id, result });
    const fail = (error) => {
      const code = error instanceof ProtocolError ? error.code : SERVER_ERROR;
      this.#send({ id: request?.id, error: { code, message: `${error?.message}` } });
    };
    let result;
    try {
      request = parseRequest(text);
      result = this.#perform(request);
    } catch (error) {
      return fail(error);
    }
    if (result instanceof Promise) result.then(succeed, fail);
    else succeed(result);
  }

  close() {
    for (const domain of this.#domains.values()) domain.disable();
  }
}
