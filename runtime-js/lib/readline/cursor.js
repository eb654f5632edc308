// The escape sequences that move a terminal's cursor and clear its screen.

import { codedError, invalidArgValue } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';

const CSI = '\x1b[';

export const CLEAR_SCREEN_DOWN = `${CSI}0J`;

export const positionSequence = (x, y) =>
  typeof y === 'number' ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`;

function step(distance, backward, forward) {
  if (distance < 0) return `${CSI}${-distance}${backward}`;
  return distance > 0 ? `${CSI}${distance}${forward}` : '';
}

export const moveSequence = (dx, dy) => step(dx, 'D', 'C') + step(dy, 'A', 'B');

export function clearLineSequence(direction) {
  if (direction < 0) return `${CSI}1K`;
  return direction > 0 ? `${CSI}0K` : `${CSI}2K`;
}

function send(stream, sequence, callback) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (stream !== undefined && stream !== null && sequence !== '') return stream.write(sequence, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

export function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') [y, callback] = [undefined, y];
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (stream && typeof x !== 'number' && typeof y === 'number') {
    throw codedError(TypeError, 'ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  }
  return send(stream, typeof x === 'number' ? positionSequence(x, y) : '', callback);
}

export const moveCursor = (stream, dx, dy, callback) => send(stream, moveSequence(dx, dy), callback);

export const clearLine = (stream, direction, callback) =>
  send(stream, clearLineSequence(direction), callback);

export const clearScreenDown = (stream, callback) => send(stream, CLEAR_SCREEN_DOWN, callback);
