// `node:diagnostics_channel`

import { activeChannels } from './active.js';
import { Channel, channel } from './channel.js';
import { tracingChannel } from './tracing.js';

export default {
  channel,
  hasSubscribers: (name) => activeChannels.has(name),
  subscribe: (name, subscription) => channel(name).subscribe(subscription),
  unsubscribe: (name, subscription) => channel(name).unsubscribe(subscription),
  tracingChannel,
  Channel,
};
