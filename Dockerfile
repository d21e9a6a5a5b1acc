FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/barpoint && /opt/barpoint/bin/pip install --no-cache-dir -c requirements.txt .

FROM python:3.11-slim
COPY --from=build /opt/barpoint /opt/barpoint
RUN useradd --system --no-create-home barpoint && install -d -m 700 -o barpoint /data
ENV PATH=/opt/barpoint/bin:$PATH BARPOINT_DATA_DIR=/data PYTHONUNBUFFERED=1
USER barpoint
WORKDIR /data
EXPOSE 8000
CMD ["barpoint", "serve", "--host", "0.0.0.0", "--port", "8000"]
