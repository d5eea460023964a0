package org.apache.hadoop.io;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Stands in for Hadoop's class on NodeManagers and in MapReduce tasks. Under Kerberos that one needs a native library,
 * to check that a log or a map's output belongs to the job's own Unix account. Maven does not carry the library, and
 * all jobs here share one account, so logs could not be aggregated and MapReduce could not shuffle.
 */
public class SecureIOUtils {
  private static final RawLocalFileSystem FILES = new RawLocalFileSystem();

  static {
    try {
      FILES.initialize(FILES.getUri(), new Configuration());
    } catch (IOException error) {
      throw new ExceptionInInitializerError(error);
    }
  }

  public static RandomAccessFile openForRandomRead(File file, String mode, String owner, String group)
      throws IOException {
    return new RandomAccessFile(file, mode);
  }

  public static FSDataInputStream openFSDataInputStream(File file, String owner, String group) throws IOException {
    return FILES.open(new Path(file.getAbsolutePath()));
  }

  public static FileInputStream openForRead(File file, String owner, String group) throws IOException {
    return new FileInputStream(file);
  }

  public static FileOutputStream createForWrite(File file, int mode) throws IOException {
    if (!file.createNewFile()) throw new AlreadyExistsException(file + " exists");
    FILES.setPermission(new Path(file.getAbsolutePath()), new FsPermission((short) mode));
    return new FileOutputStream(file);
  }

  @SuppressWarnings("serial")
  public static class AlreadyExistsException extends IOException {
    public AlreadyExistsException(String message) {
      super(message);
    }
  }
}
