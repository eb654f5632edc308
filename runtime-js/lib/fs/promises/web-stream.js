// `filehandle.readableWebStream`

import web from '../../stream/web/index.js';

const CHUNK_SIZE = 16384;

/** @param {() => void} release Lets the handle close. */
export function webStreamOf(handle, release, closesHandle) {
  let isOver = false;

  async function finish() {
    if (isOver) return;
    isOver = true;
    release();
    if (closesHandle) await handle.close();
  }

  function end(controller) {
    if (!isOver) {
      controller.close();
      controller.byobRequest?.respond(0);
    }
    return finish();
  }

  return new web.ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: CHUNK_SIZE,
    start(controller) {
      handle.once('close', () => end(controller));
    },
    async pull(controller) {
      const { bytesRead } = await handle.read(controller.byobRequest.view).catch(async (error) => {
        await finish();
        throw error;
      });
      if (bytesRead === 0) await end(controller);
      else if (!isOver) controller.byobRequest.respond(bytesRead);
    },
    cancel: finish,
  });
}
