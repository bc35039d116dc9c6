FROM python:3.11-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev
WORKDIR /source
COPY . .
RUN python -m venv /opt/build \
    && /opt/build/bin/pip install --constraint requirements.lock meson-python meson cython ninja \
    && PATH=/opt/build/bin:$PATH pip wheel --no-build-isolation --no-deps --wheel-dir /opt/wheels .
RUN python -m venv /opt/deepen \
    && /opt/deepen/bin/pip install --no-cache-dir --constraint requirements.lock /opt/wheels/*.whl

FROM python:3.11-slim
# Redis is here for `deepen serve`, the default command. docker-compose.yml runs it in a container of its own.
RUN apt-get update && apt-get install --yes --no-install-recommends redis-server && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home deepen && install --directory --owner deepen /data /cache
COPY --from=build /opt/deepen /opt/deepen
ENV PATH=/opt/deepen/bin:$PATH DEEPEN_CACHE_DIR=/cache
USER 10001
WORKDIR /data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-I", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8080/healthz', timeout=5)"]
ENTRYPOINT ["deepen"]
CMD ["serve", "--host", "0.0.0.0", "--data-dir", "/data"]
