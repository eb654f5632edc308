// A forked child's end of the channel.

import { attachChannel } from './channel.js';

const HOLDING_EVENTS = ['message', 'disconnect'];

/** The channel keeps the child alive only while it listens to it. */
export function attachParentChannel(fd, serialization) {
  const channel = attachChannel(process, fd, serialization);
  channel.changeHolds(-1);
  process.on('newListener', (event) => {
    if (HOLDING_EVENTS.includes(event)) channel.changeHolds(1);
  });
  process.on('removeListener', (event) => {
    if (HOLDING_EVENTS.includes(event)) channel.changeHolds(-1);
  });
}
