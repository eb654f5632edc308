// A forked child's end of the channel.

import { attachChannel } from './channel.js';

const HOLDING_EVENTS = ['message', 'disconnect'];

/** The channel keeps the child alive only while it listens to it. */
export function attachParentChannel(fd, serialization) {
  const channel = attachChannel(process, fd, serialization);
  channel.setWanted(false);
  process.on('newListener', (event) => {
    if (HOLDING_EVENTS.includes(event)) channel.setWanted(true);
  });
  process.on('removeListener', (event) => {
    if (HOLDING_EVENTS.includes(event))
      channel.setWanted(HOLDING_EVENTS.some((name) => process.listenerCount(name) > 0));
  });
}
