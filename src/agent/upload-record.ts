import { createHash } from 'node:crypto';
import { readJson } from './files';
import { WebHdfs } from './webhdfs';
import { Paths } from '../protocol/paths';

/** In HDFS, so that the records are kept and lost together with the data that they describe. */
const RECORDS = '/spark/uploads';

/** The paths that the last upload to a target made, so that the next can remove what its source has lost. */
export class UploadRecord {
  public readonly id: string;

  /** @param sharer - tells uploads to one target apart, so that none removes another's files */
  constructor(
    private readonly hdfs: WebHdfs,
    private readonly store: 'uploads' | 's3-uploads',
    target: string,
    sharer?: string,
  ) {
    this.id = createHash('sha256')
      .update(sharer ? `${target}\0${sharer}` : target)
      .digest('hex');
  }

  public async read(): Promise<string[]> {
    const text = await this.hdfs.read(this.path);
    // A cluster of format 1 has its records on the shared volume.
    return text ? JSON.parse(text) : (readJson<string[]>(`${Paths.shared}/${this.store}/${this.id}.json`) ?? []);
  }

  public async write(paths: Iterable<string>): Promise<void> {
    const draft = `${this.path}.new`;
    await this.hdfs.putWhole(this.path, draft, JSON.stringify([...paths].sort()), { mode: '600' });
  }

  private get path(): string {
    return `${RECORDS}/${this.store}-${this.id}.json`;
  }
}
