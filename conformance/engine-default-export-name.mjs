// An anonymous default export is named `default`, before a class's own static members replace that.
for (const value of ['() => {}', 'async () => {}', '(class { static early = this.name })', '(class { static name() {} })']) {
  const { default: exported } = await import(`data:text/javascript,export default ${value}`);
  console.log(exported.name, exported.early);
}
