// The frames of a paused script, as a client sees them.

import * as native from 'native:protocol';
import { scopeObject } from './remote-objects.js';
import { comparePlaces, locationOf, scripts } from './scripts.js';

export const FRAME_GROUP = 'backtrace';

export const contextOfFrame = ({ site }) => scripts.get(site.scriptId).executionContextId;

/** The scopes that are listed, each with its `position` among the engine's if it has one. */
export function scopesOf(frame) {
  const all = native.frameScopes(frame.index).map((scope, position) => ({ ...scope, position }));
  const shown = all.filter(({ type, variables }) => variables.length > 0 || type === 'local');
  const { startLine, startColumn } = scripts.get(frame.site.scriptId);
  const isTopLevel = comparePlaces(frame.start, { lineNumber: startLine, columnNumber: startColumn }) === 0;
  if (!shown.some(({ type }) => type === 'local') && !(isTopLevel && frame.site.functionName === '')) {
    const blocks = shown.filter(({ isOwn }) => isOwn).length;
    shown.splice(blocks, 0, { type: 'local', name: frame.site.functionName });
  }
  return shown;
}

export function describeFrame(frame, pauseId, objects) {
  const contextId = contextOfFrame(frame);
  const wrap = (value) => objects.wrap(value, { objectGroup: FRAME_GROUP, contextId });
  const scopeChain = scopesOf(frame).map(({ type, name, position }) => {
    const read = () => native.frameScopes(frame.index)[position]?.variables ?? [];
    return { type, object: wrap(scopeObject(read)), name: name || undefined };
  });
  const readLexicals = () => native.globalLexicals(contextId);
  if (readLexicals().length > 0) scopeChain.push({ type: 'script', object: wrap(scopeObject(readLexicals)) });
  scopeChain.push({ type: 'global', object: wrap(native.globalOf(contextId)) });
  return {
    callFrameId: `${pauseId}.${frame.index}`,
    functionName: frame.site.functionName,
    functionLocation: locationOf(frame.start),
    location: locationOf(frame.site),
    url: '',
    scopeChain,
    this: wrap(frame.receiver),
    returnValue: frame.isReturning ? wrap(frame.returned) : undefined,
    canBeRestarted: false,
  };
}
