// process.stdin, as the kind of stream that suits what descriptor 0 is.

import { load, requireBuiltin } from 'native:loader';
import { readCapturedStdin, stdioKind } from 'native:process';
import { Buffer } from '../buffer/buffer.js';
import { Readable } from '../stream/readable.js';

function fixedInput(read) {
  return new Readable({
    read() {
      const bytes = read();
      if (bytes?.length > 0) this.push(Buffer.from(bytes));
      this.push(null);
    },
  });
}

/** A paused input must not keep the process alive, nor take what another reader should get. */
function stopReadingOnPause(socket) {
  const stop = () => {
    if (!socket._handle || socket.readableFlowing) return;
    socket._handle.readStop();
    socket._readableState.reading = false;
  };
  return socket.on('pause', () => process.nextTick(stop));
}

function open(kind) {
  switch (kind) {
    case 'tty':
      return stopReadingOnPause(new (load('tty/streams.js').ReadStream)(0));
    case 'pipe':
    case 'socket':
      return stopReadingOnPause(
        new (load('net/socket.js').Socket)({ fd: 0, writable: false, manualStart: true }),
      );
    case 'file':
      return requireBuiltin('fs').createReadStream(null, { fd: 0, autoClose: false });
    case 'captured':
      return fixedInput(readCapturedStdin);
    default:
      return fixedInput(() => undefined);
  }
}

export const openStdin = () => Object.assign(open(stdioKind(0)), { fd: 0 });
