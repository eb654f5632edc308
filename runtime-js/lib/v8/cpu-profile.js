// `worker.startCpuProfile`. A thread has one sampler, so profiles that overlap share the stretches that it records.

import { load } from 'native:loader';

const INTERVAL_MICROSECONDS = 1000;
const START = 'start';

/** The stretches of each profile that is being recorded on this thread, by its id. */
const recording = new Map();
let lastId = 0;

/** Ends the present stretch, lets `change` add or remove a profile, and starts another stretch if any remain. */
function betweenStretches(change) {
  const { startProfile, stopProfile } = load('native:diagnostics');
  const stretch = recording.size > 0 ? stopProfile() : undefined;
  if (stretch) for (const stretches of recording.values()) stretches.push(stretch);
  change();
  if (recording.size > 0) startProfile(INTERVAL_MICROSECONDS);
}

/** One `.cpuprofile` from several that follow each other. Their trees hang under the first one's root. */
function join(stretches) {
  const [whole, ...rest] = stretches.map((text) => JSON.parse(text));
  for (const { nodes, samples, timeDeltas, endTime } of rest) {
    const [root, ...others] = nodes;
    const offset = whole.nodes.length - 1;
    const renumber = (id) => (id === root.id ? id : id + offset);
    whole.nodes[0].children.push(...root.children.map(renumber));
    whole.nodes[0].hitCount += root.hitCount;
    for (const node of others)
      whole.nodes.push({ ...node, id: renumber(node.id), children: node.children.map(renumber) });
    whole.samples = whole.samples.concat(samples.map(renumber));
    whole.timeDeltas = whole.timeDeltas.concat(timeDeltas);
    whole.endTime = endTime;
  }
  return JSON.stringify(whole);
}

/** Runs in the worker. `START` gives a new profile's id, and an id ends that profile and gives it as JSON. */
export function obey(command) {
  if (command === START) {
    const id = `${++lastId}`;
    betweenStretches(() => recording.set(id, []));
    return id;
  }
  const stretches = recording.get(command);
  betweenStretches(() => recording.delete(command));
  // The worker's own inspector session may have stopped the sampler, and taken what it had.
  return stretches.length > 0 ? join(stretches) : 'null';
}

class CPUProfileHandle {
  #end;
  #profile;

  constructor(end) {
    this.#end = end;
  }

  /** @returns {Promise<string>} the profile as JSON */
  stop() {
    this.#profile ??= this.#end();
    return this.#profile;
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
  }
}

/** @param {(command: string) => Promise<string>} send Has the worker `obey`. */
export async function profileWorker(send) {
  const id = await send(START);
  return new CPUProfileHandle(() => send(id));
}
