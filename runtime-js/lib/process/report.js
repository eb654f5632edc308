// `process.report`. Installers read its header to tell glibc from musl.

import { requireBuiltin } from 'native:loader';
import { glibcVersion, process } from 'native:process';
import { notImplemented } from '../internal/errors.js';

export const report = {
  excludeNetwork: false,

  getReport(error = new Error('JavaScript Callstack')) {
    const os = requireBuiltin('os');
    const [message, ...stack] = String(error.stack).split('\n');
    return {
      header: {
        reportVersion: 5,
        event: 'JavaScript API',
        trigger: 'GetReport',
        dumpEventTime: new Date().toISOString(),
        processId: process.pid,
        cwd: process.cwd(),
        commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
        nodejsVersion: process.version,
        glibcVersionRuntime: glibcVersion,
        arch: process.arch,
        platform: process.platform,
        componentVersions: { ...process.versions },
        release: { ...process.release },
        osName: os.type(),
        osRelease: os.release(),
        host: os.hostname(),
      },
      javascriptStack: { message, stack: stack.map((line) => line.trim()) },
      environmentVariables: { ...process.env },
      libuv: process.getActiveResourcesInfo().map((type) => ({ type, is_active: true, is_referenced: true })),
      sharedObjects: [],
    };
  },

  writeReport() {
    throw notImplemented('process.report.writeReport');
  },
};
