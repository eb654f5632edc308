// `node:os`

import { load } from 'native:loader';
import * as system from 'native:os';

/** Runs a system call, and gives its failure the shape that this module's errors have. */
function checked(syscall, call) {
  try {
    return call();
  } catch (error) {
    if (typeof error?.errno !== 'number') throw error;
    const { code, errno } = error;
    const message = load('util/system-errors.js').getSystemErrorMessage(errno);
    const text = `A system error occurred: ${syscall} returned ${code} (${message})`;
    const failure = load('internal/errors.js').codedError(SystemError, 'ERR_SYSTEM_ERROR', text);
    throw Object.assign(failure, { info: { errno, code, message, syscall }, errno, syscall });
  }
}

class SystemError extends Error {
  get name() {
    return 'SystemError';
  }
}

const validateInt32 = (...args) => load('internal/validators.js').validateInt32(...args);

/** A script may use each of these as the value that it returns, as in `${os.hostname}`. */
const facts = {
  arch: () => process.arch,
  availableParallelism: () => system.availableParallelism(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => system.memory()[1],
  homedir: () => process.env.HOME ?? checked('uv_os_homedir', system.currentUser)[2][1],
  hostname: () => system.uname()[1],
  machine: () => system.uname()[4],
  platform: () => process.platform,
  release: () => system.uname()[2],
  tmpdir() {
    const { TMPDIR, TMP, TEMP } = process.env;
    const directory = TMPDIR || TMP || TEMP || '/tmp';
    return directory.length > 1 && directory.endsWith('/') ? directory.slice(0, -1) : directory;
  },
  totalmem: () => system.memory()[0],
  type: () => system.uname()[0],
  uptime: () => system.uptime(),
  version: () => system.uname()[3],
};

for (const name in facts) facts[name][Symbol.toPrimitive] = facts[name].bind();

const os = {
  ...facts,

  cpus() {
    return system.cpus().map(([model, speed, [user, nice, sys, idle, irq]]) => ({
      model,
      speed,
      times: { user, nice, sys, idle, irq },
    }));
  },

  loadavg: () => system.loadAverage(),

  networkInterfaces() {
    const interfaces = {};
    for (const [name, [address, netmask, prefix, scopeid], mac, internal] of checked(
      'uv_interface_addresses',
      system.addresses,
    )) {
      const family = address.includes(':') ? 'IPv6' : 'IPv4';
      const entry = { address, netmask, family, mac, internal, cidr: `${address}/${prefix}` };
      if (family === 'IPv6') entry.scopeid = scopeid;
      if (!Object.hasOwn(interfaces, name)) interfaces[name] = [];
      interfaces[name].push(entry);
    }
    return interfaces;
  },

  getPriority(pid = 0) {
    validateInt32(pid, 'pid');
    return checked('uv_os_getpriority', () => system.getPriority(pid));
  },

  setPriority(...args) {
    const [pid, priority] = args[1] === undefined ? [0, args[0]] : args;
    validateInt32(pid, 'pid');
    validateInt32(priority, 'priority', -20, 19);
    checked('uv_os_setpriority', () => system.setPriority(pid, priority));
  },

  userInfo(options) {
    const encoding = options?.encoding;
    const [uid, gid, texts] = checked('uv_os_get_passwd', system.currentUser);
    const [username, homedir, shell] = texts.map((text) => {
      if (encoding === undefined) return text;
      const { Buffer } = load('buffer/buffer.js');
      return encoding === 'buffer'
        ? Buffer.from(text)
        : Buffer.from(text).toString(Buffer.isEncoding(encoding) ? encoding : 'utf8');
    });
    return { __proto__: null, uid, gid, username, homedir, shell };
  },
};

export default Object.defineProperties(os, {
  constants: { get: () => load('os/constants.js').constants, enumerable: true },
  EOL: { value: '\n', enumerable: true, configurable: true },
  devNull: { value: '/dev/null', enumerable: true, configurable: true },
});
