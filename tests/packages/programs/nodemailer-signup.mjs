// A sign-up: an id by uuid, a password hash by bcryptjs, a trial by date-fns, and mail sent over SMTP by nodemailer.
import { once } from 'node:events';
import net from 'node:net';
import { createInterface } from 'node:readline';
import bcrypt from 'bcryptjs';
import { addBusinessDays } from 'date-fns/addBusinessDays';
import { format } from 'date-fns/format';
import nodemailer from 'nodemailer';
import { v4, v5, version } from 'uuid';

const hash = await bcrypt.hash('pässword', '$2b$04$abcdefghijklmnopqrstuu');
console.log(v5('zoe.test', v5.DNS), version(v4()), hash, await bcrypt.compare('password', hash));

const server = net.createServer(async (socket) => {
  let isInMessage = false;
  socket.write('220 ready\r\n');
  for await (const line of createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY })) {
    console.log(`> ${line}`);
    isInMessage &&= line !== '.';
    if (!isInMessage) socket.write(line === 'DATA' ? '354 go on\r\n' : '250 ok\r\n');
    isInMessage ||= line === 'DATA';
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { accepted } = await nodemailer.createTransport({ host: '127.0.0.1', port: server.address().port, name: 'shop.test' }).sendMail({
  from: 'Shop <shop@shop.test>',
  to: 'Zoë <zoe@zoe.test>',
  subject: 'Bienvenue à bord',
  text: `Your trial ends on ${format(addBusinessDays(new Date(2024, 1, 23), 5), 'EEEE, do MMMM')}.`,
  attachments: [{ filename: 'terms.bin', content: Buffer.from([0, 255]) }],
  date: new Date(0),
  messageId: 'welcome@shop.test',
  baseBoundary: 'edge',
});
console.log(accepted);
server.close();
