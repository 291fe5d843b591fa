// The browser's storage, which may be full or forbidden. The studio works without it.

export function recall<T>(key: string): T | null {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null") as T;
  } catch {
    return null;
  }
}

export function remember(key: string, value: unknown): void {
  try {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(key, JSON.stringify(value));
  } catch {
    // Nothing is remembered.
  }
}
