package sparkyarn;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FilterFs;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.local.LocalFs;
import org.apache.hadoop.fs.permission.FsPermission;

/** Sets modes by a system call, as Hadoop's native library would. Without it, a node runs `chmod` for each of Spark's jars. */
public class QuickLocalFs extends FilterFs {
  public QuickLocalFs(URI uri, Configuration configuration) throws IOException, URISyntaxException {
    super(createFileSystem(uri, withLocalFs(configuration)));
  }

  private static Configuration withLocalFs(Configuration configuration) {
    Configuration plain = new Configuration(configuration);
    plain.set("fs.AbstractFileSystem.file.impl", LocalFs.class.getName());
    return plain;
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Files.setAttribute(Paths.get(path.toUri().getPath()), "unix:mode", (int) permission.toShort());
  }
}
