// Runs a command for each request, and waits for it on the loop's thread.
import { execSync } from 'node:child_process';
import { Controller, Get, Inject, Injectable, Param } from '@nestjs/common';
import { db, redis, serve } from './nest';

@Injectable()
class StatusService {
  async check(id: number) {
    const [{ rowCount }, pong] = await Promise.all([db.query('select $1::int', [id]), redis.ping()]);
    return { rowCount, pong, disk: this.measureDisk() };
  }

  private measureDisk(): string {
    return execSync('sleep 0.12; df -P .', { encoding: 'utf8' }).split('\n')[1];
  }
}

@Controller('status')
class StatusController {
  constructor(@Inject(StatusService) private readonly service: StatusService) {}

  @Get(':id')
  async show(@Param('id') id: string) {
    return { id, result: await this.service.check(Number(id)) };
  }
}

serve(StatusController, StatusService);
