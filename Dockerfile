FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/balcao && /opt/balcao/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/balcao /opt/balcao
RUN useradd --system --create-home --home-dir /data balcao
USER balcao
ENV PATH=/opt/balcao/bin:$PATH BALCAO_DATA_DIR=/data LISTEN_ADDRESS=0.0.0.0 PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["balcao"]
CMD ["start"]
