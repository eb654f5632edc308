// Most fs functions give a denial to their callback, and a few throw it.
const { confined } = require('./fixtures/confined.cjs');

confined(async (fs, granted, outside) => {
  const file = `${outside}/file`;
  const calls = {
    access: [],
    appendFile: [''],
    chmod: [0o644],
    chown: [0, 0],
    copyFile: [`${granted}/copy`],
    cp: [`${granted}/copy`],
    lchown: [0, 0],
    link: [`${granted}/link`],
    lstat: [],
    lutimes: [1, 1],
    mkdir: [],
    mkdtemp: [],
    open: [],
    opendir: [],
    readdir: [],
    readFile: [],
    readlink: [],
    rename: [`${granted}/moved`],
    rmdir: [],
    stat: [],
    statfs: [],
    unlink: [],
    utimes: [1, 1],
    watchFile: [],
    writeFile: [''],
  };
  for (const [name, args] of Object.entries(calls)) {
    const [form, error] = await new Promise((resolve) => {
      fs[name](file, ...args, (error) => resolve(['calls back', error]));
    }).catch((error) => ['throws', error]);
    console.log(name, form, error.code, error.permission, error.resource.replace(outside, ''));
  }
  fs.readFileSync('../outside/file');
});
