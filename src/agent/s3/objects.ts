import * as fs from 'node:fs';
import { BucketsSpec, S3UploadSpec } from '../../protocol/part-specs';
import { S3_ENVIRONMENT_SCRIPT, s3EnvironmentScript } from '../../protocol/s3-environment';
import { readClusterInfo, replaceFile } from '../files';
import { bodyOf, Reply, Request, request } from '../http';
import { say } from '../output';
import { SOURCE, walk } from '../upload';
import { UploadRecord } from '../upload-record';
import { WebHdfs } from '../webhdfs';

/** The server checks no signature, so plain HTTP will do. */
export async function callS3(encodedPath: string, options: Request, file?: string): Promise<Reply> {
  const { s3 } = readClusterInfo();
  if (!s3) throw new Error("The cluster has no S3. Give it s3: { buckets: ['…'] }.");
  const upload = file && {
    body: fs.createReadStream(file, { highWaterMark: 1 << 20 }),
    contentLength: fs.statSync(file).size,
  };
  return request(`http://${s3}${encodedPath}`, { ...options, ...upload, user: undefined });
}

function call(path: string, options: Request, file?: string): Promise<Reply> {
  return callS3(`/${path.split('/').map(encodeURIComponent).join('/')}`, options, file);
}

/** Every job waits for this, so it also leaves the script that points YARN's containers at the server. */
export async function makeBuckets({ buckets }: BucketsSpec): Promise<void> {
  replaceFile(S3_ENVIRONMENT_SCRIPT, s3EnvironmentScript(readClusterInfo().s3!));
  for (const bucket of buckets) {
    if ((await call(bucket, { method: 'HEAD' })).status !== 404) continue;
    bodyOf(await call(bucket, { method: 'PUT' }));
    say(`Made the bucket ${bucket}.`);
  }
}

/** Objects that others put under the same prefix stay. */
export async function uploadObjects({ bucket, key, content, sharer }: S3UploadSpec): Promise<void> {
  const target = `${bucket}/${key}`;
  const files =
    content === undefined ? [...walk(SOURCE, target)].filter(([, file]) => fs.statSync(file!).isFile()) : [];
  const paths = new Set(content === undefined ? files.map(([path]) => path) : [target]);

  const record = new UploadRecord(new WebHdfs(readClusterInfo().nameNode), 's3-uploads', target, sharer);
  for (const path of await record.read()) {
    if (!paths.has(path)) bodyOf(await call(path, { method: 'DELETE' }));
  }
  await record.write(paths);

  if (content !== undefined) {
    bodyOf(await call(target, { method: 'PUT', body: content, contentLength: Buffer.byteLength(content) }));
  }
  for (const [path, file] of files) bodyOf(await call(path, { method: 'PUT' }, file));
  say(`s3://${target} is in S3.`);
}
