// What a diagnostic report says. Installers read it to tell glibc from musl. A field that Coil cannot fill is left out.

import { load, requireBuiltin } from 'native:loader';
import {
  glibcVersion,
  handleStates,
  isLoopAlive,
  process,
  readSource,
  sharedObjects,
  usageCounters,
} from 'native:process';
import { collectReports, threadIdentity } from 'native:worker_threads';
import { codedError } from '../../internal/errors.js';

/** @typedef {{ event: string, trigger: string, excludeEnv: boolean, excludeNetwork: boolean }} Occasion */

/** The kernel's words for each limit, and the report's. */
const LIMITS = [
  ['core file size', 'core_file_size_blocks'],
  ['data size', 'data_seg_size_bytes'],
  ['file size', 'file_size_blocks'],
  ['locked memory', 'max_locked_memory_bytes'],
  ['resident set', 'max_memory_size_bytes'],
  ['open files', 'open_files'],
  ['stack size', 'stack_size_bytes'],
  ['cpu time', 'cpu_time_seconds'],
  ['processes', 'max_user_processes'],
  ['address space', 'virtual_memory_bytes'],
];

/** libuv's type for each kind of handle. One of these is listed until it closes. */
const STREAM_TYPES = {
  Timeout: 'timer',
  TCPServerWrap: 'tcp',
  TCPSocketWrap: 'tcp',
  PipeWrap: 'pipe',
  TTYWrap: 'tty',
  UDPWrap: 'udp',
};

/** The same, for the kinds that are inactive only once they have closed. */
const WATCHER_TYPES = {
  ProcessWrap: 'process',
  FSEventWrap: 'fs_event',
  MessagePort: 'async',
  Worker: 'async',
};

function describeHandles() {
  const handles = handleStates().flatMap(([kind, isActive, isReferenced]) => {
    const type = STREAM_TYPES[kind] ?? (isActive && WATCHER_TYPES[kind]);
    return type ? { type, is_active: isActive, is_referenced: isReferenced } : [];
  });
  const { idleTime } = load('perf_hooks/node-timing.js').nodeTiming;
  return [...handles, { type: 'loop', is_active: isLoopAlive(), loopIdleTimeSeconds: idleTime / 1000 }];
}

function describeInterfaces(os) {
  return Object.entries(os.networkInterfaces()).flatMap(([name, addresses]) =>
    addresses.map(({ cidr: _, ...address }) => ({ name, ...address })),
  );
}

function describeHeader({ event, trigger, excludeNetwork }, filename) {
  const os = requireBuiltin('os');
  const now = new Date();
  return {
    reportVersion: 5,
    event,
    trigger,
    filename,
    dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
    dumpEventTimeStamp: `${now.getTime()}`,
    processId: process.pid,
    threadId: threadIdentity()[0],
    cwd: process.cwd(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    ...(glibcVersion && { glibcVersionRuntime: glibcVersion }),
    wordSize: process.arch.endsWith('64') ? 64 : 32,
    arch: process.arch,
    platform: process.platform,
    componentVersions: { ...process.versions },
    release: { ...process.release },
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    cpus: os.cpus().map(({ model, speed, times }) => ({ model, speed, ...times })),
    ...(!excludeNetwork && { networkInterfaces: describeInterfaces(os) }),
    host: os.hostname(),
  };
}

/** `error` may be anything that a script threw, with getters that throw in turn. */
function describeError(error) {
  const attempt = (read) => {
    try {
      return String(read());
    } catch {
      return undefined;
    }
  };
  const isObject = Object(error) === error;
  const text = attempt(() => (isObject ? (error.stack ?? 'No stack.') : error)) ?? 'No stack.';
  const [message, ...stack] = text.split('\n');
  const names = isObject ? Object.keys(error).filter((name) => name !== 'stack' && name !== 'message') : [];
  return {
    message,
    stack: stack.length > 0 ? stack.map((line) => line.trim()) : ['Unavailable.'],
    errorProperties: Object.fromEntries(names.map((name) => [name, attempt(() => error[name])])),
  };
}

function describeHeap() {
  const { getHeapSpaceStatistics, getHeapStatistics } = load('v8/heap.js');
  const heap = getHeapStatistics();
  const describeSpace = (space) => ({
    memorySize: space.space_size,
    committedMemory: space.physical_space_size,
    capacity: space.space_used_size + space.space_available_size,
    used: space.space_used_size,
    available: space.space_available_size,
  });
  return {
    totalMemory: heap.total_heap_size,
    executableMemory: heap.total_heap_size_executable,
    totalCommittedMemory: heap.total_physical_size,
    availableMemory: heap.total_available_size,
    totalGlobalHandlesMemory: heap.total_global_handles_size,
    usedGlobalHandlesMemory: heap.used_global_handles_size,
    usedMemory: heap.used_heap_size,
    memoryLimit: heap.heap_size_limit,
    mallocedMemory: heap.malloced_memory,
    externalMemory: heap.external_memory,
    peakMallocedMemory: heap.peak_malloced_memory,
    nativeContextCount: heap.number_of_native_contexts,
    detachedContextCount: heap.number_of_detached_contexts,
    doesZapGarbage: heap.does_zap_garbage,
    heapSpaces: Object.fromEntries(getHeapSpaceStatistics().map((it) => [it.space_name, describeSpace(it)])),
  };
}

function describeWork(ofThread) {
  const counters = usageCounters(ofThread);
  const [user, kernel] = counters.map((microseconds) => microseconds / 1e6);
  const [reads, writes] = counters.slice(9);
  const percent = (seconds) => (100 * seconds) / Math.max(process.uptime(), 1);
  return {
    userCpuSeconds: user,
    kernelCpuSeconds: kernel,
    cpuConsumptionPercent: percent(user + kernel),
    userCpuConsumptionPercent: percent(user),
    kernelCpuConsumptionPercent: percent(kernel),
    fsActivity: { reads, writes },
  };
}

function describeUsage() {
  const os = requireBuiltin('os');
  const { maxRSS, majorPageFault, minorPageFault } = process.resourceUsage();
  const constrained = process.constrainedMemory();
  return {
    free_memory: os.freemem(),
    total_memory: os.totalmem(),
    rss: process.memoryUsage.rss(),
    ...(constrained > 0 && { constrained_memory: constrained }),
    available_memory: process.availableMemory(),
    ...describeWork(false),
    maxRss: maxRSS * 1024,
    pageFaults: { IORequired: majorPageFault, IONotRequired: minorPageFault },
  };
}

/** Empty if permissions hide the kernel's list. */
function describeLimits() {
  const text = readSource('/proc/self/limits') ?? '';
  const amount = (word) => (word === 'unlimited' ? word : Number(word));
  const limits = LIMITS.flatMap(([words, name]) => {
    const [, soft, hard] = new RegExp(`^Max ${words} +(\\S+) +(\\S+)`, 'm').exec(text) ?? [];
    return soft ? [[name, { soft: amount(soft), hard: amount(hard) }]] : [];
  });
  return Object.fromEntries(limits);
}

/** An error that only carries the present stack. */
export const callStack = () => codedError(Error, 'ERR_SYNTHETIC', 'JavaScript Callstack');

/** @type {(occasion: Occasion, error: unknown, filename?: string | null) => object} */
export function describeProcess(occasion, error, filename = null) {
  const workers = collectReports(JSON.stringify(occasion)).map((text) => JSON.parse(text));
  return {
    header: describeHeader(occasion, filename),
    javascriptStack: describeError(error),
    javascriptHeap: describeHeap(),
    nativeStack: [],
    resourceUsage: describeUsage(),
    uvthreadResourceUsage: describeWork(true),
    libuv: describeHandles(),
    workers: workers.sort((a, b) => a.header.threadId - b.header.threadId),
    ...(!occasion.excludeEnv && { environmentVariables: { ...process.env } }),
    userLimits: describeLimits(),
    sharedObjects: sharedObjects(),
  };
}

/** A worker's part of its parent's report. Both the occasion and the result are JSON. */
export function describeWorker(text) {
  const occasion = { ...JSON.parse(text), event: 'Worker thread subreport' };
  return JSON.stringify(describeProcess(occasion, callStack()));
}
