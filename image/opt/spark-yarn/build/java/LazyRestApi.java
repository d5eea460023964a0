package sparkyarn;

import java.io.IOException;
import java.lang.reflect.Method;
import javax.servlet.GenericServlet;
import javax.servlet.Servlet;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.FilterContainer;
import org.apache.hadoop.http.FilterInitializer;
import org.apache.hadoop.http.HttpServer2;
import org.eclipse.jetty.servlet.BaseHolder;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.webapp.WebAppContext;

/** Starts a daemon's REST API at its first request. Hadoop 3.5 does so at once, which is a quarter of a daemon's start. */
public class LazyRestApi extends FilterInitializer {
  private static final String JERSEY = "org.glassfish.jersey.servlet.ServletContainer";

  @Override
  public void initFilter(FilterContainer container, Configuration configuration) {
    WebAppContext context = ((HttpServer2) container).getWebAppContext();
    // The servlets are added after this call, and started after the listeners.
    context.addEventListener(new ServletContextListener() {
      @Override
      public void contextInitialized(ServletContextEvent event) {
        for (ServletHolder holder : context.getServletHandler().getServlets()) {
          Servlet servlet = JERSEY.equals(holder.getClassName()) ? servletOf(holder) : null;
          if (servlet != null) holder.setServlet(new Deferred(servlet));
        }
      }

      @Override
      public void contextDestroyed(ServletContextEvent event) {}
    });
  }

  /** The public getter would start it. */
  private static Servlet servletOf(ServletHolder holder) {
    try {
      Method getter = BaseHolder.class.getDeclaredMethod("getInstance");
      getter.setAccessible(true);
      return (Servlet) getter.invoke(holder);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private static class Deferred extends GenericServlet {
    private final Servlet servlet;
    private boolean isStarted;

    Deferred(Servlet servlet) {
      this.servlet = servlet;
    }

    @Override
    public void service(ServletRequest request, ServletResponse response) throws ServletException, IOException {
      synchronized (this) {
        if (!isStarted) servlet.init(getServletConfig());
        isStarted = true;
      }
      servlet.service(request, response);
    }
  }
}
