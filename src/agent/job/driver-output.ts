import { StringDecoder } from 'node:string_decoder';
import { Transcript } from './transcript';
import { passOn } from '../output';

/** What a driver prints. A session gets its very bytes, and an apply gets lines of text without their secrets. */
export class DriverOutput {
  private readonly decoder = new StringDecoder();
  private readonly transcript: Transcript;

  constructor(private readonly isRaw: boolean) {
    this.transcript = new Transcript(isRaw ? () => {} : passOn);
  }

  /** The last megabyte. */
  public get text(): string {
    return this.transcript.text;
  }

  public write(bytes: Buffer): void {
    if (this.isRaw) process.stdout.write(bytes);
    this.transcript.write(this.decoder.write(bytes));
  }

  public flush(): void {
    this.transcript.write(this.decoder.end());
    this.transcript.flush();
  }

  public clear(): void {
    this.flush();
    this.transcript.clear();
  }
}
