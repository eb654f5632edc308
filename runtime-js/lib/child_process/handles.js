// Sockets and servers on their way through a channel.

import { UdpHandle } from 'native:dgram';
import { closeSync } from 'native:fs';
import { load } from 'native:loader';
import { descriptorKind, ListenerHandle, StreamHandle } from 'native:net';
import { Server } from '../net/server.js';
import { Socket } from '../net/socket.js';
import { invalidHandleType } from './errors.js';
import { noteReceived, noteSent } from './socket-ledger.js';

const udpSocketClass = () => load('dgram/socket.js').Socket;

/** The name that an attachment travels under. Throws if it cannot travel. */
export function kindOf(attachment) {
  if (attachment instanceof Socket) return 'net.Socket';
  if (attachment instanceof Server) return 'net.Server';
  if (attachment instanceof StreamHandle || attachment instanceof ListenerHandle) return 'net.Native';
  if (attachment instanceof UdpHandle) return 'dgram.Native';
  if (attachment instanceof udpSocketClass()) return 'dgram.Socket';
  throw invalidHandleType();
}

/** Takes the connection away from a socket that now belongs to the other process. */
function giveUp(socket) {
  const handle = socket._handle;
  socket.setTimeout(0);
  socket._handle = null;
  if (socket._server) socket._server._connections--;
  socket._server = null;
  handle.close();
}

/**
 * `undefined` if the attachment has closed, and the message then goes alone.
 * @returns {{ fd: number, label: object, onSent?: () => void } | undefined}
 */
export function pack(target, attachment, { keepOpen }) {
  const type = kindOf(attachment);
  const ownHandle =
    type === 'dgram.Socket' ? attachment[load('dgram/state.js').kState].handle : attachment._handle;
  const handle = type.endsWith('Native') ? attachment : ownHandle;
  if (!(handle?.fd >= 0)) return undefined;
  const parcel = { fd: handle.fd, label: { type } };
  if (handle instanceof ListenerHandle) parcel.label.isListener = true;
  if (type === 'dgram.Socket') parcel.label.dgramType = attachment.type;
  if (type !== 'net.Socket') return parcel;
  if (attachment.server) parcel.label.key = noteSent(target, attachment.server);
  if (!keepOpen) parcel.onSent = () => giveUp(attachment);
  return parcel;
}

/**
 * @param {string} kind What `descriptorKind` says.
 * @param {boolean} isStream
 * @param {'udp4' | 'udp6' | undefined} dgramType
 */
function createHandle(kind, isStream, dgramType) {
  if (kind === 'udp') return new UdpHandle(dgramType === 'udp6');
  return isStream ? new StreamHandle(kind === 'tcp' ? 'tcp' : 'pipe') : new ListenerHandle(kind === 'pipe');
}

/** Makes the object that an envelope describes around the descriptor that came with it. */
export function unpack(target, { type, key, isListener, dgramType }, fd) {
  const isStream = type === 'net.Socket' || (type === 'net.Native' && !isListener);
  const handle = createHandle(descriptorKind(fd), isStream, dgramType);
  if (handle.open(fd) < 0) {
    handle.close();
    return closeSync(fd);
  }
  if (type === 'net.Server') return new Server().listen(handle);
  if (type === 'dgram.Socket') return new (udpSocketClass())(dgramType).bind(handle);
  if (type !== 'net.Socket') return handle;
  const socket = new Socket({ handle });
  if (key) noteReceived(target, key, socket);
  return socket;
}
