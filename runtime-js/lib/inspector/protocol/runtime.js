// The protocol's `Runtime` domain: contexts, evaluation, objects and the console.

import { process } from 'native:process';
import * as native from 'native:protocol';
import { objectsInheriting } from 'native:v8';
import { optionalParameter, ProtocolError, requireParameter } from '../errors.js';
import { discardMessages, leaveConsole, listenToConsole } from './console.js';
import { allContexts, contextIdOf, MAIN_CONTEXT } from './contexts.js';
import { addRowPreviews, isObject } from './descriptions.js';
import { boundsOf, evaluate, exceptionDetails, resultOf, syntaxErrorSite } from './evaluation.js';
import { asyncStackFor, setAsyncDepth } from './stacks.js';
import { release } from './start.js';

export function createRuntime(connection) {
  const { objects } = connection;
  let isEnabled = false;
  const compiled = new Map();
  let lastCompiled = 0;
  const bindings = new Set();

  const notify = (method, params) => isEnabled && connection.notify(method, params);

  function reportCall({ type, values, contextId, frames, timestamp }, isNew) {
    const wrapping = { objectGroup: 'console', generatePreview: true, contextId };
    const args = values.map((value) => objects.wrap(value, wrapping));
    if (type === 'table' && args[0].preview) addRowPreviews(args[0].preview, values[0]);
    notify('Runtime.consoleAPICalled', {
      type,
      args,
      executionContextId: contextId,
      timestamp,
      stackTrace: { callFrames: frames, parent: isNew ? asyncStackFor(connection) : undefined },
    });
  }

  const events = {
    contextCreated: (context) => notify('Runtime.executionContextCreated', { context }),
    contextDestroyed: (executionContextId) =>
      notify('Runtime.executionContextDestroyed', { executionContextId }),
    exceptionThrown(error) {
      const details = exceptionDetails(connection, error, { objectGroup: 'console', generatePreview: true });
      notify('Runtime.exceptionThrown', {
        timestamp: native.realTime(),
        exceptionDetails: { ...details, executionContextId: MAIN_CONTEXT },
      });
    },
  };

  return {
    events,

    enable() {
      if (isEnabled) return;
      isEnabled = true;
      allContexts().forEach(events.contextCreated);
      listenToConsole(reportCall);
    },

    disable() {
      isEnabled = false;
      leaveConsole(reportCall);
      bindings.clear();
      compiled.clear();
    },

    evaluate: (params) =>
      evaluate(connection, requireParameter(params, 'expression', 'string'), params, contextIdOf(params)),

    callFunctionOn(params) {
      const source = `(${requireParameter(params, 'functionDeclaration', 'string')}\n)`;
      const held = params.objectId === undefined ? undefined : objects.find(params.objectId);
      const contextId = held?.contextId ?? contextIdOf(params);
      const given = optionalParameter(params, 'arguments', 'array') ?? [];
      const args = given.map((argument) => objects.unwrap(argument, contextId));
      const bounds = boundsOf(params, contextId);
      // Evaluated as if it must change nothing, a function is made without the debugger's hearing of a script.
      let outcome = native.evaluate(source, { contextId, isPure: true });
      if (outcome.ending === 'hadEffect') outcome = native.evaluate(source, bounds);
      if (outcome.ending === 'returned') {
        if (typeof outcome.value !== 'function')
          throw new ProtocolError('Given expression does not evaluate to a function');
        outcome = native.invoke(outcome.value, held?.value, args, bounds);
      }
      return resultOf(connection, outcome, { objectGroup: held?.objectGroup, ...params }, contextId);
    },

    awaitPromise(params) {
      const { value, objectGroup, contextId } = objects.find(params.promiseObjectId);
      if (native.kindOf(value) !== 'Promise') throw new ProtocolError('Could not find promise with given id');
      return resultOf(connection, { value }, { objectGroup, ...params, awaitPromise: true }, contextId);
    },

    /** A console also asks this to learn whether a line is complete. */
    compileScript(params) {
      const source = requireParameter(params, 'expression', 'string');
      if (syntaxErrorSite(source))
        return { exceptionDetails: evaluate(connection, source, {}, contextIdOf(params)).exceptionDetails };
      if (!params.persistScript) return {};
      const scriptId = `compiled-${++lastCompiled}`;
      const name = `${params.sourceURL ?? ''}`.replace(/\s/g, encodeURIComponent);
      compiled.set(scriptId, name ? `${source}\n//# sourceURL=${name}` : source);
      return { scriptId };
    },

    runScript(params) {
      const source = compiled.get(params.scriptId);
      if (!compiled.delete(params.scriptId)) throw new ProtocolError('No script with given id');
      return evaluate(connection, source, params, contextIdOf(params));
    },

    queryObjects(params) {
      const { value } = objects.find(requireParameter(params, 'prototypeObjectId', 'string'));
      if (!isObject(value)) throw new ProtocolError('Prototype should be instance of Object');
      return { objects: objects.wrap(objectsInheriting(value), { objectGroup: params.objectGroup }) };
    },

    getExceptionDetails(params) {
      const { value, ...wrapping } = objects.find(requireParameter(params, 'errorObjectId', 'string'));
      if (native.kindOf(value) !== 'Error') throw new ProtocolError('errorObjectId is not a JS error object');
      return { exceptionDetails: exceptionDetails(connection, value, wrapping) };
    },

    addBinding(params) {
      const name = requireParameter(params, 'name', 'string');
      const executionContextId = contextIdOf(params);
      bindings.add(name);
      const value = (payload) => {
        if (bindings.has(name))
          connection.notify('Runtime.bindingCalled', { name, payload: `${payload}`, executionContextId });
      };
      Reflect.set(native.globalOf(executionContextId), name, value);
    },

    removeBinding: ({ name }) => void bindings.delete(name),

    discardConsoleEntries() {
      discardMessages();
      objects.releaseGroup('console');
    },

    globalLexicalScopeNames: (params) => ({
      names: native.globalLexicals(contextIdOf(params)).map(([name]) => name),
    }),
    getProperties: (params) => objects.properties(params),
    releaseObject: ({ objectId }) => objects.release(objectId),
    releaseObjectGroup: (params) => objects.releaseGroup(requireParameter(params, 'objectGroup', 'string')),
    getIsolateId: () => ({ id: `${process.pid}.${native.threadId}` }),
    setAsyncCallStackDepth: (params) => setAsyncDepth(connection, params),
    runIfWaitingForDebugger: release,

    getHeapUsage() {
      const { heapUsed, heapTotal } = process.memoryUsage();
      return { usedSize: heapUsed, totalSize: heapTotal };
    },
  };
}
