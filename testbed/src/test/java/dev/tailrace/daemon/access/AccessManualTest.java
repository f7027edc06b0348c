package dev.tailrace.daemon.access;

import dev.tailrace.Manual;
import org.junit.jupiter.api.Test;

class AccessManualTest {
    @Test
    void theKeysAreListedWithTheirDefaultsAndNoOther() {
        Manual.tables(Manual.page("security.md"), "Key").assertLists(AccessList.KEYS);
    }
}
