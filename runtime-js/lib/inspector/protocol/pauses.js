// Decides whether a trap or an exception pauses the script, and holds it while it is paused.

import { load, requireBuiltin } from 'native:loader';
import * as native from 'native:protocol';
import { ProtocolError } from '../errors.js';
import { breakpointsAt } from './breakpoints.js';
import { waitWhile } from './letters.js';
import { announceScripts, clients, comparePlaces, isInBuiltin, scripts } from './scripts.js';
import { asyncStackFor } from './stacks.js';

const MOST_FRAMES = 1000;
const EVALUATED_MODULE = /\/(\[|%5B)eval\d*(\]|%5D)$/;

/** While the script is paused: the pause's `id` and `frames`, and `next` once a client has said how to go on. */
let pause;
let lastPauseId = 0;
/** The step in progress: its `kind`, the `reason` that its end gives, and the ranges in its `skipList`. */
let step;
/** The one-off breakpoint of `continueToLocation`. */
let destination;
/** While the pause at the start waits for the program's first file: whether a URL is that file's. */
let isEntry;

const listening = () => [...clients].filter((client) => !client.skipsPauses);

export function currentPause() {
  if (pause === undefined || pause.next) throw new ProtocolError('Can only perform operation while paused.');
  return pause;
}

function startStep(next) {
  step = next;
  native.setStep(next?.kind);
}

export function resume(next = {}) {
  currentPause().next = next;
}

export function requestPause() {
  const next = { kind: 'anywhere', reason: 'other' };
  if (pause === undefined) startStep(next);
  else if (pause.next) pause.next = next;
}

/** The last client has gone. */
export function forgetSteps() {
  destination?.remove();
  [step, destination, isEntry] = [];
}

function realUrlOf(path) {
  try {
    return native.urlOf(requireBuiltin('module')._findPath(path, [], true) || path);
  } catch {
    return native.urlOf(path);
  }
}

/** Pauses in the first top level that runs: at once, or once the file at `entry` has been compiled. */
export function pauseAtStart(entry) {
  if (clients.size === 0) return;
  const entryUrl = entry && realUrlOf(entry);
  if (entry === undefined) startStep({ kind: 'topLevel', reason: 'Break on start' });
  else isEntry = (url) => url === entryUrl || /^\[(eval|stdin|worker eval)\]$|\/\[eval\d*\]$/.test(url);
}

/** Tells a client why and where the script is paused. */
export function showPause(client) {
  if (pause === undefined || pause.next) return;
  const { describeFrame, FRAME_GROUP } = load('inspector/protocol/frames.js');
  const { connection } = client;
  const { id, frames, reason, hits = [], data } = pause;
  pause.shownTo.add(client);
  connection.notify('Debugger.paused', {
    callFrames: frames.map((frame) => describeFrame(frame, id, connection.objects)),
    reason,
    data: data?.((value) => connection.objects.wrap(value, { objectGroup: FRAME_GROUP })),
    hitBreakpoints: hits
      .filter((breakpoint) => breakpoint.client === client)
      .map((breakpoint) => breakpoint.id),
    asyncStackTrace: asyncStackFor(connection),
  });
}

/** Returns how the script is to go on. A `Session` of this thread cannot answer later, so it holds nothing. */
function hold(cause) {
  const { FRAME_GROUP } = load('inspector/protocol/frames.js');
  const own = { ...cause, id: ++lastPauseId, frames: native.pausedFrames(MOST_FRAMES), shownTo: new Set() };
  pause = own;
  try {
    for (const client of listening()) showPause(client);
    waitWhile(() => !own.next && [...clients].some(({ connection }) => connection.kind !== 'session'));
  } finally {
    pause = undefined;
  }
  for (const { connection } of own.shownTo) connection.objects.releaseGroup(FRAME_GROUP);
  return { next: own.next ?? {}, shownTo: own.shownTo };
}

function pauseFor(cause) {
  // The script runs before it is shown, so this pause is no part of what the user was doing.
  const isAside = cause.reason === 'instrumentation';
  if (!isAside) {
    destination?.remove();
    destination = undefined;
  }
  const { next, shownTo } = hold(cause);
  destination ??= next.destination;
  if (next.kind || !isAside) startStep(next.kind ? next : undefined);
  for (const client of shownTo) if (clients.has(client)) client.connection.notify('Debugger.resumed', {});
}

export function onScript() {
  for (const script of announceScripts()) {
    if (isEntry?.(script.embedderName)) {
      isEntry = undefined;
      pauseAtStart();
    }
    const { scriptId, url, sourceMapURL } = script;
    // As on Node, `--eval` pauses at its start only as CommonJS.
    if (step?.kind === 'topLevel' && script.isModule && EVALUATED_MODULE.test(url)) startStep();
    if (
      pause === undefined &&
      !isInBuiltin(script) &&
      listening().some((client) => client.pausesBefore(script))
    )
      pauseFor({ reason: 'instrumentation', data: () => ({ scriptId, url, sourceMapURL }) });
  }
}

const isIgnored = (site) => isInBuiltin(site) || listening().every((client) => client.ignores(site));

const isSkipped = (site) =>
  step?.skipList?.some(
    ({ scriptId, start, end }) =>
      scriptId === site.scriptId && comparePlaces(start, site) <= 0 && comparePlaces(site, end) < 0,
  );

export function onTrap(endsStep, isStatement) {
  announceScripts();
  const [frame] = native.pausedFrames(1);
  if (pause !== undefined || frame === undefined || listening().length === 0) return;
  const { site } = frame;
  const contextId = scripts.get(site.scriptId).executionContextId;
  const here = breakpointsAt(site);
  const active = here.filter(({ client }) => client?.areBreakpointsActive && !client.skipsPauses);
  const hits = active.filter((breakpoint) => breakpoint.isMet(frame, contextId));
  const hasStepped = endsStep && !isIgnored(site) && !isSkipped(site);
  // A breakpoint whose condition is not met silences a `debugger` statement under it.
  const isAsked =
    isStatement &&
    active.length === 0 &&
    !isIgnored(site) &&
    listening().some((it) => it.areBreakpointsActive);
  const hasArrived = here.includes(destination) && !(destination.mostDepth < frame.index);
  if (hasStepped || hits.length > 0 || isAsked || hasArrived) {
    const isPlainStep = hasStepped && (step?.kind === 'topLevel' || (hits.length === 0 && !isAsked));
    pauseFor({ reason: (isPlainStep && step?.reason) || 'other', hits });
  }
}

export function onException(value, isCaught, isRejection) {
  announceScripts();
  const wanted = ['all', isCaught ? 'caught' : 'uncaught'];
  if (pause !== undefined || !listening().some((client) => wanted.includes(client.exceptionState))) return;
  // An error that Coil's own code throws at the script counts as the script's.
  const sites = native.pausedFrames(MOST_FRAMES).map(({ site }) => site);
  const own = sites.filter((site) => !isInBuiltin(site));
  if ((isCaught ? own.slice(0, 1) : own).every(isIgnored)) return;
  const data = (wrap) => ({ ...wrap(value), uncaught: !isCaught });
  pauseFor({ reason: isRejection ? 'promiseRejection' : 'exception', data });
}
