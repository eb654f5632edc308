// Headers, Request, Response and FormData without a network, and what each refuses.
const headers = new Headers([['B', ' 1 '], ['a', 'x'], ['b', '2'], ['Set-Cookie', 'p=1'], ['set-cookie', 'q=2']]);
console.log([...headers], headers.getSetCookie(), headers.get('nope'), new Headers({ A: 'b' }));

const form = new FormData();
form.append('na"me', 'line\nbreak');
form.append('file', new Blob(['content'], { type: 'text/x-note' }), 'résumé.txt');
form.append('na"me', 'again');
const parsed = await new Response(form).formData();
const file = parsed.get('file');
console.log(parsed.getAll('na"me'), file.name, file.type, await file.text());
console.log([...(await new Response(new URLSearchParams({ q: 'a b' })).formData())]);

const request = new Request('http://h/a#b', { method: 'post', body: '\ufeff{"n":1}' });
const copy = request.clone();
console.log(request.url, request.method, request.headers.get('content-type'), await request.json(), request.bodyUsed);
console.log(await new Request(copy).bytes(), copy.bodyUsed);
const streamed = new Response(ReadableStream.from([Uint8Array.of(104), Uint8Array.of(105)]));
console.log(await streamed.clone().text(), await streamed.text(), streamed.body.locked);
console.log(await Response.json({ a: 1 }, { status: 201 }).blob(), Response.redirect('http://h', 307).headers.get('location'));
console.log(Response.error(), new Response('x', { headers: { A: 'b' } }));
for (const url of ['data:,a%20b', 'data:text/html;base64,PGI+', URL.createObjectURL(new Blob(['blob'], { type: 'a/b' }))]) {
  const response = await fetch(url);
  console.log(response.status, response.type, response.headers.get('content-type'), await response.text());
}

for (const attempt of [
  () => new Headers({ 'a b': '1' }),
  () => new Headers({ a: 'x\ny' }),
  () => new Headers({ a: '€' }),
  () => new Headers([['a']]),
  () => headers.get(),
  () => Response.error().headers.set('a', 'b'),
  () => new Request('/relative'),
  () => new Request('http://u:p@h/'),
  () => new Request('http://h', { body: 'x' }),
  () => new Request('http://h', { method: 'TRACE' }),
  () => new Request('http://h', { method: 'PUT', body: new ReadableStream() }),
  () => new Request(request),
  () => request.text(),
  () => new Response('x', { status: 204 }),
  () => new Response(null, { status: 99 }),
  () => new Response('x').formData(),
  () => new Response('--b\r\n', { headers: { 'content-type': 'multipart/form-data; boundary=b' } }).formData(),
  () => form.append('a', 'b', 'c'),
  () => fetch('ftp://h/'),
]) {
  await Promise.try(attempt).then(() => console.log('accepted'), (error) => console.log(JSON.stringify(`${error}`)));
}
