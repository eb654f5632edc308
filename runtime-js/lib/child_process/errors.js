// The errors that are particular to child processes.

import { codedError } from '../internal/errors.js';
import { socketError } from '../net/errors.js';

/** @param {{ file: string, args: string[] }} options */
export function spawnError(errno, syscall, { file, args }) {
  return Object.assign(socketError(errno, `${syscall} ${file}`), { path: file, spawnargs: args.slice(1) });
}

export const channelClosed = () => codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');

export const alreadyDisconnected = () =>
  codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected');

export const invalidHandleType = () =>
  codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

export const outputTooLong = (stream) =>
  codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${stream} maxBuffer length exceeded`);
