// What the source of a byte stream sees.

import { illegalConstructor } from '../../internal/errors.js';
import { validateBuffer, validateInteger } from '../../internal/validators.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { stateError } from './support.js';

const controllerSlot = createSlot('ReadableByteStreamController');
const requestSlot = createSlot('ReadableStreamBYOBRequest');

export const createByteController = (feed) =>
  controllerSlot.attach(Object.create(ReadableByteStreamController.prototype), feed);

/** The feed withdraws the request by setting its `view` to null. */
export function createByobRequest(feed, view) {
  const request = { feed, view, facade: Object.create(ReadableStreamBYOBRequest.prototype) };
  requestSlot.attach(request.facade, request);
  return request;
}

function validateOpen(feed) {
  if (feed.isClosing) throw stateError('Controller is already closed');
  if (!feed.isOpen) throw stateError('ReadableStream is already closed');
}

export class ReadableByteStreamController {
  constructor() {
    throw illegalConstructor();
  }

  get byobRequest() {
    return controllerSlot.of(this).byobRequest;
  }

  get desiredSize() {
    return controllerSlot.of(this).desiredSize;
  }

  close() {
    const feed = controllerSlot.of(this);
    validateOpen(feed);
    feed.close();
  }

  enqueue(chunk) {
    const feed = controllerSlot.of(this);
    validateBuffer(chunk);
    if (chunk.buffer.detached || chunk.byteLength === 0) {
      throw stateError('chunk ArrayBuffer is zero-length or detached');
    }
    validateOpen(feed);
    feed.enqueue(chunk);
  }

  error(reason = undefined) {
    controllerSlot.of(this).fail(reason);
  }
}
defineInterface(ReadableByteStreamController, () => ({}));

function liveRequest(facade) {
  const request = requestSlot.of(facade);
  if (request.view === null) throw stateError('This BYOB request has been invalidated');
  return request;
}

function validateAttached(view) {
  if (view.buffer.detached) throw stateError('Viewed ArrayBuffer is detached');
}

export class ReadableStreamBYOBRequest {
  constructor() {
    throw illegalConstructor();
  }

  get view() {
    return requestSlot.of(this).view;
  }

  respond(bytesWritten) {
    const { feed, view } = liveRequest(this);
    validateAttached(view);
    validateInteger(bytesWritten, 'bytesWritten', 0);
    feed.respond(bytesWritten);
  }

  respondWithNewView(view) {
    const { feed } = liveRequest(this);
    validateBuffer(view, 'view');
    validateAttached(view);
    feed.respondWithView(view);
  }
}
defineInterface(ReadableStreamBYOBRequest, (request) => ({
  view: request.view,
  controller: request.view ? requestSlot.of(request).feed.controller : undefined,
}));
