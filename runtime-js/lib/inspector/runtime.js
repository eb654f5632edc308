// The protocol's `Runtime` domain: evaluation, objects and the console.

import { requireBuiltin } from 'native:loader';
import { lastThrowPosition } from 'native:util';
import { objectsInheriting } from 'native:v8';
import { channel } from '../diagnostics_channel/channel.js';
import { ProtocolError, requireParameter } from './errors.js';

const CONTEXT_ID = 1;
/** Where the script's console publishes its calls, and `inspector.console` its own, with the protocol's name for each. */
const CONSOLE_CHANNELS = {
  'console.log': 'log',
  'console.info': 'info',
  'console.debug': 'debug',
  'console.warn': 'warning',
  'console.error': 'error',
};
/** A console evaluates as one types, if that changes nothing. Without a way to tell, only a path of names is allowed. */
const NAME_PATH = /^[\w$.]*$/;

/** Carries `[type, values]` from `inspector.console`. */
export const inspectorConsole = channel(Symbol('inspector.console'));

const compile = (source) => new (requireBuiltin('vm').Script)(source, { filename: '<inspector>' });

/** Counted from 0. A syntax error has its place at the head of its stack, as a line's number and a caret. */
function positionOf(error, thrownAt) {
  if (thrownAt) return { lineNumber: thrownAt[0] - 1, columnNumber: thrownAt[1] - 1 };
  const stack = error instanceof Error ? `${error.stack}` : '';
  const [, line = 1, indent = ''] = /^<inspector>:(\d+)\n.*\n(\s*)\^/.exec(stack) ?? [];
  return { lineNumber: line - 1, columnNumber: indent.length };
}

function runSource(source, { replMode, timeout }) {
  const options = { timeout: timeout > 0 ? Math.ceil(timeout) : undefined };
  let script;
  try {
    script = compile(source);
  } catch (error) {
    if (!replMode || !/\bawait\b/.test(source)) throw error;
    return new Awaited(compile(`(async () => (${source}\n))()`).runInThisContext(options));
  }
  return script.runInThisContext(options);
}

/** The promise of a console's line that uses `await`. */
class Awaited {
  constructor(promise) {
    this.promise = promise;
  }
}

export function createRuntime(connection) {
  const { objects } = connection;
  let lastExceptionId = 0;
  let subscriptions = [];

  function failed(error, params, thrownAt) {
    const exception = objects.wrap(error, { objectGroup: params.objectGroup });
    return {
      result: exception,
      exceptionDetails: {
        exceptionId: ++lastExceptionId,
        text: 'Uncaught',
        ...positionOf(error, thrownAt),
        exception,
      },
    };
  }

  function outcomeOf(compute, params) {
    const succeeded = (value) => ({ result: objects.wrap(value, params) });
    let value;
    try {
      if (params.throwOnSideEffect && !NAME_PATH.test(params.expression ?? '()'))
        throw new EvalError('Possible side-effect in debug-evaluate');
      value = compute();
    } catch (error) {
      const thrownAt = lastThrowPosition();
      if (params.timeout > 0 && error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
        throw new ProtocolError('Execution was terminated');
      return failed(error, params, thrownAt);
    }
    const awaited = value instanceof Awaited ? value.promise : params.awaitPromise && value;
    return awaited instanceof Promise
      ? awaited.then(succeeded, (error) => failed(error, params))
      : succeeded(value);
  }

  function reportCall(type, values) {
    const args = values.map((value) =>
      objects.wrap(value, { objectGroup: 'console', generatePreview: true }),
    );
    connection.notify('Runtime.consoleAPICalled', {
      type,
      args,
      executionContextId: CONTEXT_ID,
      timestamp: Date.now(),
    });
  }

  return {
    enable() {
      if (subscriptions.length > 0) return;
      subscriptions = Object.entries(CONSOLE_CHANNELS).map(([name, type]) => [
        channel(name),
        (values) => reportCall(type, values),
      ]);
      subscriptions.push([inspectorConsole, ([type, values]) => reportCall(type, values)]);
      for (const [source, subscriber] of subscriptions) source.subscribe(subscriber);
      const context = {
        id: CONTEXT_ID,
        origin: '',
        name: `${process.title}[${process.pid}]`,
        uniqueId: `${process.pid}`,
        auxData: { isDefault: true },
      };
      connection.notify('Runtime.executionContextCreated', { context });
    },

    disable() {
      for (const [source, subscriber] of subscriptions.splice(0)) source.unsubscribe(subscriber);
    },

    evaluate(params) {
      const source = requireParameter(params, 'expression', 'string');
      if ((params.contextId ?? CONTEXT_ID) !== CONTEXT_ID)
        throw new ProtocolError('Cannot find context with specified id');
      return outcomeOf(() => runSource(source, params), params);
    },

    callFunctionOn(params) {
      const source = requireParameter(params, 'functionDeclaration', 'string');
      const { value: receiver, objectGroup } =
        params.objectId === undefined ? {} : objects.find(params.objectId);
      const args = (params.arguments ?? []).map((argument) => objects.unwrap(argument));
      return outcomeOf(() => Reflect.apply(runSource(`(${source}\n)`, {}), receiver, args), {
        objectGroup,
        ...params,
      });
    },

    awaitPromise(params) {
      const { value, objectGroup } = objects.find(params.promiseObjectId);
      return outcomeOf(() => value, { objectGroup, ...params, awaitPromise: true });
    },

    /** A console asks this to learn whether a line is complete. */
    compileScript(params) {
      const source = requireParameter(params, 'expression', 'string');
      const { exceptionDetails } = outcomeOf(() => void compile(source), {});
      return { exceptionDetails };
    },

    queryObjects(params) {
      const { value } = objects.find(requireParameter(params, 'prototypeObjectId', 'string'));
      if (Object(value) !== value) throw new ProtocolError('Prototype should be instance of Object');
      return { objects: objects.wrap(objectsInheriting(value), { objectGroup: params.objectGroup }) };
    },

    getProperties: (params) => objects.properties(params),
    releaseObject: ({ objectId }) => objects.release(objectId),
    releaseObjectGroup: ({ objectGroup }) => objects.releaseGroup(objectGroup),
    discardConsoleEntries: () => objects.releaseGroup('console'),
    getIsolateId: () => ({ id: `${process.pid}` }),
    runIfWaitingForDebugger: () => connection.onRun?.(),

    getHeapUsage() {
      const { heapUsed, heapTotal } = process.memoryUsage();
      return { usedSize: heapUsed, totalSize: heapTotal };
    },
  };
}
