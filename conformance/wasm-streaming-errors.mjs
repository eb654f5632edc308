// An error names the function that the script called.
for (const name of ['compileStreaming', 'instantiateStreaming']) {
  const response = new Response('not a module', { headers: { 'content-type': 'application/wasm' } });
  await WebAssembly[name](response).catch((error) => console.log(error.name, error.message.split(':')[0]));
}
