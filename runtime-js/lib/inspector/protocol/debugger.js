// The protocol's `Debugger` domain.

import * as native from 'native:protocol';
import { optionalParameter, ProtocolError, requireParameter } from '../errors.js';
import { Breakpoint } from './breakpoints.js';
import { evaluate } from './evaluation.js';
import { contextOfFrame, scopesOf } from './frames.js';
import { currentPause, forgetSteps, requestPause, resume, showPause } from './pauses.js';
import {
  announceScripts,
  clients,
  comparePlaces,
  placeOf,
  scriptOf,
  scripts,
  updateIgnoring,
} from './scripts.js';
import { setAsyncDepth, updateAsyncStacks } from './stacks.js';

const MOST_LOCATIONS = 1000;
const EXCEPTION_STATES = ['none', 'caught', 'uncaught', 'all'];
const INSTRUMENTATIONS = ['beforeScriptExecution', 'beforeScriptWithSourceMapExecution'];

/** What one client has asked of the debugger. */
class Client {
  breakpoints = new Map();
  instrumentations = new Map();
  areBreakpointsActive = true;
  skipsPauses = false;
  exceptionState = 'none';
  ignoredUrls = undefined;
  ignoresAnonymous = false;
  /** By script, the places where ignoring starts and stops, in turn. */
  ignoredRanges = new Map();

  constructor(connection) {
    this.connection = connection;
  }

  announce(script) {
    const resolved = [...this.breakpoints.values()].flatMap((breakpoint) => {
      const location = breakpoint.resolve(script);
      return location ? { breakpointId: breakpoint.id, location } : [];
    });
    this.connection.notify('Debugger.scriptParsed', {
      ...script,
      resolvedBreakpoints: resolved.length > 0 ? resolved : undefined,
    });
    for (const params of resolved) this.connection.notify('Debugger.breakpointResolved', params);
  }

  ignoresAll({ url, scriptId }) {
    const [first, ...rest] = this.ignoredRanges.get(scriptId) ?? [];
    if (first?.lineNumber === 0 && first.columnNumber === 0 && rest.length === 0) return true;
    return url === '' ? this.ignoresAnonymous : Boolean(this.ignoredUrls?.test(url));
  }

  ignores(site) {
    const passed = this.ignoredRanges.get(site.scriptId)?.filter((place) => comparePlaces(place, site) <= 0);
    return passed?.length % 2 === 1 || this.ignoresAll(scripts.get(site.scriptId));
  }

  pausesBefore(script) {
    const kinds = [...this.instrumentations.values()];
    const isWanted = kinds.includes(INSTRUMENTATIONS[0]) || (kinds.length > 0 && script.sourceMapURL !== '');
    return isWanted && !this.ignoresAll(script);
  }

  add(options) {
    if (this.breakpoints.has(options.id))
      throw new ProtocolError('Breakpoint at specified location already exists.');
    const breakpoint = new Breakpoint({ ...options, client: this });
    this.breakpoints.set(options.id, breakpoint);
    return breakpoint;
  }

  /** Sets a breakpoint in one script, and gives its location. */
  addTo(script, options) {
    const location = this.add({ ...options, matches: (other) => other === script }).resolve(script);
    if (location !== undefined) return location;
    this.breakpoints.delete(options.id);
    throw new ProtocolError('Could not resolve breakpoint');
  }
}

function updateEngine() {
  native.reportExceptions([...clients].some(({ exceptionState }) => exceptionState !== 'none'));
  updateAsyncStacks();
}

function patternOf(source) {
  try {
    return new RegExp(source);
  } catch (error) {
    throw new ProtocolError(`Pattern parser error: ${error.message}`);
  }
}

/** V8's number for the kind of a breakpoint by URL, what names its scripts, and the test for one. */
function selectorOf(params) {
  const [url, urlRegex, hash] = ['url', 'urlRegex', 'scriptHash'].map((name) =>
    optionalParameter(params, name, 'string'),
  );
  if ([url, urlRegex, hash].filter((given) => given !== undefined).length !== 1)
    throw new ProtocolError('Either url or urlRegex or scriptHash must be specified.');
  if (url !== undefined) return [1, url, (script) => script.url === url];
  if (hash !== undefined) return [3, hash, (script) => script.hash === hash];
  const pattern = patternOf(urlRegex);
  return [2, urlRegex, (script) => pattern.test(script.url)];
}

function frameOf(params) {
  const { id, frames } = currentPause();
  const callFrameId = requireParameter(params, 'callFrameId', 'string');
  const frame = frames.find(({ index }) => `${id}.${index}` === callFrameId);
  if (frame === undefined) throw new ProtocolError('Could not find call frame with given id');
  return frame;
}

function step(kind, params) {
  const rangeOf = (range) => ({
    scriptId: scriptOf(range).scriptId,
    start: placeOf(requireParameter(range, 'start', 'object')),
    end: placeOf(requireParameter(range, 'end', 'object')),
  });
  resume({ kind, reason: 'step', skipList: optionalParameter(params, 'skipList', 'array')?.map(rangeOf) });
}

const sourceOf = (params) => native.scriptSource(Number(scriptOf(params).scriptId));

/** The commands that need the domain enabled. Each gets the parameters and the `Client`. */
const COMMANDS = {
  getScriptSource: (params) => ({ scriptSource: sourceOf(params) }),

  searchInContent(params) {
    const query = requireParameter(params, 'query', 'string');
    const pattern = new RegExp(
      params.isRegex ? query : RegExp.escape(query),
      params.caseSensitive ? '' : 'i',
    );
    const lines = sourceOf(params).split(/\r?\n/);
    const numbered = lines.map((lineContent, lineNumber) => ({ lineNumber, lineContent }));
    return { result: numbered.filter(({ lineContent }) => pattern.test(lineContent)) };
  },

  getPossibleBreakpoints(params) {
    const { scriptId, endLine } = scriptOf(requireParameter(params, 'start', 'object'));
    const start = placeOf(params.start);
    const given = optionalParameter(params, 'end', 'object');
    if (given && given.scriptId !== scriptId)
      throw new ProtocolError('Locations should contain the same scriptId');
    const end = given ? placeOf(given) : { lineNumber: endLine + 1, columnNumber: 0 };
    const bounds = [start, end].flatMap(({ lineNumber, columnNumber }) => [lineNumber, columnNumber]);
    const found = native.possibleBreakpoints(Number(scriptId), ...bounds).slice(0, MOST_LOCATIONS);
    return {
      locations: found.map(([lineNumber, columnNumber, type]) => ({
        scriptId,
        lineNumber,
        columnNumber,
        type,
      })),
    };
  },

  setBreakpointByUrl(params, client) {
    const [kind, name, matches] = selectorOf(params);
    const place = placeOf(params);
    const id = `${kind}:${place.lineNumber}:${place.columnNumber}:${name}`;
    const breakpoint = client.add({
      id,
      matches,
      place,
      condition: optionalParameter(params, 'condition', 'string'),
    });
    return {
      breakpointId: id,
      locations: [...scripts.values()].flatMap((script) => breakpoint.resolve(script) ?? []),
    };
  },

  setBreakpoint(params, client) {
    const script = scriptOf(requireParameter(params, 'location', 'object'));
    const place = placeOf(params.location);
    const id = `4:${place.lineNumber}:${place.columnNumber}:${script.scriptId}`;
    const condition = optionalParameter(params, 'condition', 'string');
    return { breakpointId: id, actualLocation: client.addTo(script, { id, place, condition }) };
  },

  setBreakpointOnFunctionCall(params, client) {
    const { value } = client.connection.objects.find(params.objectId);
    const site = typeof value === 'function' ? native.functionSite(value) : undefined;
    if (site === undefined) throw new ProtocolError('Could not find function with given id');
    const id = `7:${site.lineNumber}:${site.columnNumber}:${site.scriptId}`;
    // The statement that holds a function expression may have the same position.
    const place = { lineNumber: site.lineNumber, columnNumber: site.columnNumber + 1 };
    client.addTo(scriptOf(site), { id, place, condition: optionalParameter(params, 'condition', 'string') });
    return { breakpointId: id };
  },

  setInstrumentationBreakpoint({ instrumentation }, client) {
    if (!INSTRUMENTATIONS.includes(instrumentation)) throw new ProtocolError('Unknown instrumentation');
    const breakpointId = `8:${instrumentation}`;
    if (client.instrumentations.has(breakpointId))
      throw new ProtocolError('Instrumentation breakpoint is already enabled.');
    client.instrumentations.set(breakpointId, instrumentation);
    return { breakpointId };
  },

  removeBreakpoint(params, client) {
    const id = requireParameter(params, 'breakpointId', 'string');
    client.breakpoints.get(id)?.remove();
    client.breakpoints.delete(id);
    client.instrumentations.delete(id);
  },

  setBreakpointsActive(params, client) {
    client.areBreakpointsActive = requireParameter(params, 'active', 'boolean');
  },

  setPauseOnExceptions({ state }, client) {
    if (!EXCEPTION_STATES.includes(state))
      throw new ProtocolError(`Unknown pause on exceptions mode: ${state}`);
    client.exceptionState = state;
    updateEngine();
  },

  setBlackboxedRanges(params, client) {
    const script = scriptOf(params);
    const places = requireParameter(params, 'positions', 'array').map(placeOf);
    if (places.some((place, index) => index > 0 && comparePlaces(places[index - 1], place) >= 0))
      throw new ProtocolError('Input positions array is not sorted or contains duplicate values.');
    client.ignoredRanges.set(script.scriptId, places);
    updateIgnoring(script);
  },

  pause: requestPause,
  resume({ terminateOnResume }) {
    if (terminateOnResume) throw new ProtocolError('terminateOnResume is not implemented in Coil');
    resume();
  },
  stepInto: (params) => step('into', params),
  stepOver: (params) => step('over', params),
  stepOut: (params) => step('out', params),

  continueToLocation(params) {
    const script = scriptOf(requireParameter(params, 'location', 'object'));
    const { frames } = currentPause();
    const destination = new Breakpoint({ matches: () => true, place: placeOf(params.location) });
    if (destination.resolve(script) === undefined)
      throw new ProtocolError('Cannot continue to specified location');
    if (params.targetCallFrames === 'current') destination.mostDepth = frames[0]?.index;
    resume({ destination });
  },

  evaluateOnCallFrame(params, { connection }) {
    const frame = frameOf(params);
    const source = requireParameter(params, 'expression', 'string');
    // Clients send these options of `Runtime.evaluate` here too, but no promise settles during a pause.
    const options = { ...params, awaitPromise: false, replMode: false };
    return evaluate(connection, source, options, contextOfFrame(frame), frame.index);
  },

  setVariableValue(params, { connection }) {
    const frame = frameOf(params);
    const name = requireParameter(params, 'variableName', 'string');
    const value = connection.objects.unwrap(
      requireParameter(params, 'newValue', 'object'),
      contextOfFrame(frame),
    );
    const position = scopesOf(frame)[requireParameter(params, 'scopeNumber', 'integer')]?.position;
    if (position === undefined) throw new ProtocolError('Could not find scope with given number');
    if (!native.setFrameVariable(frame.index, position, name, value))
      throw new ProtocolError(`Could not set the variable ${name}`);
  },

  setReturnValue(params, { connection }) {
    const [frame] = currentPause().frames;
    const given = requireParameter(params, 'newValue', 'object');
    if (!frame || !native.setReturned(frame.index, connection.objects.unwrap(given, contextOfFrame(frame))))
      throw new ProtocolError('Could not update return value at non-return position');
  },

  setScriptSource() {
    throw new ProtocolError('Live editing is not implemented in Coil');
  },

  restartFrame() {
    throw new ProtocolError('Restarting a frame is not implemented in Coil');
  },
};

export function createDebugger(connection) {
  let client = new Client(connection);
  const domain = {
    enable() {
      if (!clients.has(client)) {
        if (clients.size === 0) native.setDebugger(true);
        announceScripts();
        clients.add(client);
        updateEngine();
        scripts.forEach(updateIgnoring);
        for (const script of [...scripts.values()]) client.announce(script);
        showPause(client);
      }
      return { debuggerId: `${native.threadId}` };
    },

    disable() {
      if (!clients.delete(client)) return;
      for (const breakpoint of client.breakpoints.values()) breakpoint.remove();
      client = new Client(connection);
      connection.asyncDepth = 0;
      updateEngine();
      scripts.forEach(updateIgnoring);
      if (clients.size > 0) return;
      forgetSteps();
      scripts.clear();
      native.setDebugger(false);
    },

    setAsyncCallStackDepth: (params) => setAsyncDepth(connection, params),

    setSkipAllPauses(params) {
      client.skipsPauses = requireParameter(params, 'skip', 'boolean');
    },

    setBlackboxPatterns(params) {
      const patterns = requireParameter(params, 'patterns', 'array');
      client.ignoredUrls =
        patterns.length > 0 ? patternOf(patterns.map((it) => `(?:${it})`).join('|')) : undefined;
      client.ignoresAnonymous = Boolean(params.skipAnonymous);
      scripts.forEach(updateIgnoring);
    },
  };
  for (const [name, command] of Object.entries(COMMANDS)) {
    domain[name] = (params) => {
      if (!clients.has(client)) throw new ProtocolError('Debugger agent is not enabled');
      announceScripts();
      return command(params, client);
    };
  }
  return domain;
}
