// The text that stands for an error: its stack, corrected for its class and shortened.

import { load } from 'native:loader';
import { isError } from '../types/slots.js';
import { heading } from './naming.js';

const FIRST_FRAME = '\n    at';
/** Fewer frames than this in common with the cause are not worth hiding. */
const LEAST_SHARED_FRAMES = 4;

/** Any property of an error may be an accessor that throws. */
function read(error, key) {
  try {
    return error[key];
  } catch {
    return undefined;
  }
}

function stackText(printer, error, level) {
  const stack = read(error, 'stack');
  if (stack && typeof stack === 'string') return stack;
  let summary;
  try {
    summary = Error.prototype.toString.call(error);
  } catch {
    return undefined;
  }
  if (!stack) return summary;
  printer.ancestors.push(error);
  const shown = printer.nested(stack, level, 4);
  printer.ancestors.pop();
  return `${summary}\n    ${shown}`;
}

/** Drops the keys whose values the stack shows already, and adds the hidden ones that matter. */
function chooseKeys(error, keys, stack, showHidden) {
  for (const key of showHidden ? [] : ['name', 'message', 'stack']) {
    if (!keys.includes(key)) continue;
    const value = read(error, key);
    if (typeof value !== 'string' || stack.includes(value)) keys.splice(keys.indexOf(key), 1);
  }
  if ('cause' in error && !keys.includes('cause')) keys.push('cause');
  if (Array.isArray(read(error, 'errors')) && !keys.includes('errors')) keys.push('errors');
}

/** A subclass that sets no `name` has its parent's in its stack, so its own is put in. */
function withClassName(stack, error, identity) {
  if (identity.name === null) {
    const shown = /^([A-Z][\w ()[\]-]+)(?::|\n {4}at)/.exec(stack)?.[1] ?? /^\w*Error$/.exec(stack)?.[0];
    const title = heading(identity, shown ?? 'Error');
    return shown === undefined ? `${title}: ${stack}` : title + stack.slice(shown.length);
  }
  const given = read(error, 'name') ?? identity.name;
  const name = String(given);
  const isStandard = typeof given !== 'string' || name.endsWith('Error');
  if (!isStandard || !stack.startsWith(name) || !':\n'.includes(stack[name.length] ?? ':')) return stack;
  const title = heading(identity);
  const rest = stack.slice(name.length);
  if (typeof given !== 'string') return `${name} [${title}]${rest}`;
  return title.includes(name) ? title + rest : `${title} [${name}]${rest}`;
}

function framesOf(stack) {
  const start = typeof stack === 'string' ? stack.indexOf(FIRST_FRAME) : -1;
  return start === -1 ? [] : stack.slice(start + 1).split('\n');
}

function hideFramesOfCause(frames, cause, stylize) {
  const causeFrames = isError(cause) ? framesOf(read(cause, 'stack')) : [];
  for (const [start, frame] of frames.entries()) {
    const offset = causeFrames.indexOf(frame);
    if (offset === -1) continue;
    let shared = 1;
    while (start + shared < frames.length && frames[start + shared] === causeFrames[offset + shared])
      shared++;
    if (shared < LEAST_SHARED_FRAMES) continue;
    const note = stylize(`    ... ${shared - 2} lines matching cause stack trace ...`, 'undefined');
    return frames.toSpliced(start + 1, shared - 2, note);
  }
  return frames;
}

/** Also edits `keys`, the properties that are shown after the stack. */
export function errorLabel(printer, error, identity, keys, level) {
  const { options } = printer;
  let text = stackText(printer, error, level);
  if (text === undefined) return Object.prototype.toString.call(error);
  chooseKeys(error, keys, text, options.showHidden);
  text = withClassName(text, error, identity);

  // The message may itself hold something that looks like a frame.
  const message = read(error, 'message');
  const messageAt = typeof message === 'string' ? text.indexOf(message) : -1;
  const start = text.indexOf(FIRST_FRAME, messageAt > 0 ? messageAt + message.length : 0);
  if (start === -1) {
    text = `[${text}]`;
  } else {
    let frames = hideFramesOfCause(text.slice(start + 1).split('\n'), read(error, 'cause'), options.stylize);
    if (frames.length > 10) frames = load('util/inspect/frames.js').collapseRepeats(frames, options.stylize);
    if (options.colors) frames = load('util/inspect/frames.js').highlight(frames, options.stylize);
    text = `${text.slice(0, start)}\n${frames.join('\n')}`;
  }
  return printer.indent === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(printer.indent)}`);
}
