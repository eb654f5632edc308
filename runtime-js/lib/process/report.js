// `process.report`. Installers read it to tell glibc from musl. A section that Coil cannot fill is left out.
import { load, requireBuiltin } from 'native:loader';
import { glibcVersion, handleStates, isLoopAlive, process, sharedObjects } from 'native:process';
import { notImplemented } from '../internal/errors.js';
import { warnNoEffect } from '../internal/no-effect.js';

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

function describeHeader(os) {
  return {
    reportVersion: 5,
    event: 'JavaScript API',
    trigger: 'GetReport',
    dumpEventTime: new Date().toISOString(),
    processId: process.pid,
    threadId: requireBuiltin('worker_threads').threadId,
    cwd: process.cwd(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    ...(glibcVersion && { glibcVersionRuntime: glibcVersion }),
    arch: process.arch,
    platform: process.platform,
    componentVersions: { ...process.versions },
    release: { ...process.release },
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    host: os.hostname(),
  };
}

export const report = {
  excludeEnv: false,
  excludeNetwork: false,

  getReport(error = new Error('JavaScript Callstack')) {
    const os = requireBuiltin('os');
    const [message, ...stack] = String(error.stack).split('\n');
    const header = describeHeader(os);
    if (!report.excludeNetwork) header.networkInterfaces = describeInterfaces(os);
    return {
      header,
      javascriptStack: { message, stack: stack.map((line) => line.trim()) },
      libuv: describeHandles(),
      ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
      sharedObjects: sharedObjects(),
    };
  },

  writeReport() {
    throw notImplemented('process.report.writeReport');
  },
};

for (const trigger of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  Object.defineProperty(report, trigger, {
    enumerable: true,
    configurable: true,
    get: () => false,
    set(isOn) {
      if (isOn) warnNoEffect(`process.report.${trigger}`, 'no report is written');
    },
  });
}
