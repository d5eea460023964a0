import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { adoptRetiredDataNodes } from '../../src/agent/storage/adoption';

let data: string;
beforeEach(() => {
  data = fs.mkdtempSync(path.join(os.tmpdir(), 'spark-yarn-blocks-'));
  jest.spyOn(process.stdout, 'write').mockReturnValue(true);
});
afterEach(() => {
  jest.restoreAllMocks();
  fs.rmSync(data, { recursive: true });
});

const blocksOf = (dataNode: number) => `${data}/datanode-${dataNode}/current/BP-1/current/finalized/subdir0/subdir0`;

function addReplica(dataNode: number, block: string, generation: number): void {
  fs.mkdirSync(blocksOf(dataNode), { recursive: true });
  for (const name of [block, `${block}_${generation}.meta`]) {
    fs.writeFileSync(`${blocksOf(dataNode)}/${name}`, `from ${dataNode}`);
  }
}

test('the first DataNode gets the newest copy of each block of those that are gone', () => {
  addReplica(1, 'blk_1', 1001);
  addReplica(1, 'blk_2', 1009);
  addReplica(2, 'blk_4', 1004);
  for (const [block, generation] of [
    ['blk_1', 1005],
    ['blk_2', 1002],
    ['blk_3', 1003],
  ] as const) {
    addReplica(10, block, generation);
  }
  adoptRetiredDataNodes(data, 2);

  expect(fs.readdirSync(data)).toEqual(['datanode-1', 'datanode-2']);
  const files = fs.readdirSync(blocksOf(1)).map((name) => `${name} ${fs.readFileSync(`${blocksOf(1)}/${name}`)}`);
  expect(files).toEqual([
    ...['blk_1 from 10', 'blk_1_1005.meta from 10'],
    ...['blk_2 from 1', 'blk_2_1009.meta from 1'],
    ...['blk_3 from 10', 'blk_3_1003.meta from 10'],
  ]);
});

test('erasure-coded blocks are refused, and stay where they are', () => {
  addReplica(2, 'blk_-9223372036854775792', 1001);
  expect(() => adoptRetiredDataNodes(data, 1)).toThrow('datanode-2 holds erasure-coded blocks');
  expect(fs.readdirSync(blocksOf(2))).toHaveLength(2);
});
