// Stacks as a `Runtime.StackTrace`, with the asynchronous ones that led to them.

import { asyncStacks, keepAsyncStacks, scriptStack } from 'native:protocol';
import { requireParameter } from '../errors.js';
import { connections } from './connection.js';
import { isMentionable, scripts } from './scripts.js';

const MOST_FRAMES = 200;

const isShown = (frame) => !frame.url.startsWith('node:internal/inspector/') && isMentionable(frame);

/** A script's `sourceURL` comment names it in place of its file. */
const named = (frame) => ({ ...frame, url: scripts.get(frame.scriptId)?.url ?? frame.url });

export const currentFrames = () => scriptStack(MOST_FRAMES).filter(isShown).map(named);

export function asyncStackFor({ asyncDepth }) {
  const link = (parent, [description, frames]) => ({
    description,
    callFrames: frames.filter(isMentionable).map(named),
    parent,
  });
  return asyncStacks(asyncDepth).reduceRight(link, undefined);
}

export function updateAsyncStacks() {
  keepAsyncStacks([...connections].some(({ asyncDepth }) => asyncDepth > 0));
}

export function setAsyncDepth(connection, params) {
  connection.asyncDepth = Math.max(requireParameter(params, 'maxDepth', 'integer'), 0);
  updateAsyncStacks();
}
