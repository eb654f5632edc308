// A stream's events come in the async context that made it. What answers a call belongs to the caller's instead.

import { currentFrame, setFrame } from 'native:async_context';

/** Calls `action` with up to two arguments in the async context `frame`, and gives its result. */
export function runInFrame(frame, action, first, second) {
  const outer = currentFrame();
  if (frame === outer) return action(first, second);
  setFrame(frame);
  try {
    return action(first, second);
  } finally {
    setFrame(outer);
  }
}
