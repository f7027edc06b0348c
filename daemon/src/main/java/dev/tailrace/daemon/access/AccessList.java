package dev.tailrace.daemon.access;

import dev.tailrace.control.config.ConfigFile;
import dev.tailrace.control.config.Section;
import dev.tailrace.control.config.Setting;
import dev.tailrace.control.keys.PublicKey;
import dev.tailrace.control.text.Glob;
import dev.tailrace.control.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code acl.cfg}: groups, and the rights of users, groups and guests. */
final class AccessList {
    static final String GROUPS = "groups";
    static final String ACLS = "acls";

    private static final Setting<Boolean> ALLOW_GUEST = Setting.flag(
                    "allow_guest", "whether a key that is not listed may connect")
            .orElse("no");
    private static final Setting<String> GUEST_ACL = Setting.text(
                    "guest_acl", "the entry of [acls], or the right, that guests get")
            .orElse("none");
    private static final Setting<Right> DEFAULT_ACL = Setting.of(
                    "default_acl", AccessList::highest, "the rights of a listed key that [acls] does not cover")
            .orElse("none");

    static final List<Setting<?>> KEYS = List.of(ALLOW_GUEST, GUEST_ACL, DEFAULT_ACL);

    private final Map<String, Set<String>> groups = new LinkedHashMap<>();
    private final Map<String, Right> everywhere = new LinkedHashMap<>();
    private final Map<Glob, Map<String, Right>> byAgent = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> users = new HashSet<>();
    private final boolean allowGuest;
    private final String guestEntry;
    private final Right guestRight;
    private final Right defaultRight;

    AccessList(ConfigFile file, Collection<String> keyNames) {
        keyNames.forEach(name -> users.addAll(AuthorizedKeys.namesFor(name)));
        Section global = file.global();
        global.refuseUnknownKeys(KEYS, key -> false);
        var seen = new HashSet<String>();
        for (Section section : file.sections()) {
            String[] heading = heading(section);
            if (!seen.add(String.join(" ", heading)))
                throw section.error("this section is repeated.", "Merge the two.");
            read(section, heading);
        }
        allowGuest = global.get(ALLOW_GUEST);
        defaultRight = global.get(DEFAULT_ACL);
        guestEntry = global.get(GUEST_ACL);
        guestRight = guestRight(global);
    }

    /** A name that is a group's stands for its members alone, never for a key that bears it. */
    Caller user(PublicKey key, String name) {
        List<String> own = AuthorizedKeys.namesFor(name);
        var memberships = new ArrayList<String>();
        groups.forEach((group, members) -> {
            if (own.stream().anyMatch(members::contains)) memberships.add(group);
        });
        var entries = new ArrayList<>(memberships);
        own.stream().filter(alias -> !isGroup(alias)).forEach(entries::add);
        Right right = highestOf(everywhere, entries).orElse(defaultRight);
        return new Caller(key, name, false, right, memberships, agentRights(entries));
    }

    Optional<Caller> guest(PublicKey key) {
        if (!allowGuest) return Optional.empty();
        List<String> entries = isEntry(guestEntry) ? List.of(guestEntry) : List.of();
        return Optional.of(new Caller(key, "(guest)", true, guestRight, List.of(), agentRights(entries)));
    }

    /** The kind of section in lower case, and then its agent glob if it has one. */
    static String[] heading(Section section) {
        String[] heading = section.name().split("\\h+", 2);
        heading[0] = heading[0].toLowerCase(Locale.ROOT);
        return heading;
    }

    boolean isGuestEntry(String name) {
        return name.equals(guestEntry);
    }

    boolean isGroup(String name) {
        return groups.containsKey(name);
    }

    List<String> notes() {
        var all = new ArrayList<>(notes);
        for (String name : everywhere.keySet()) {
            if (isGroup(name) || users.contains(name) || name.equals(guestEntry)) continue;
            all.add("[acls] names " + name + ", which is neither a group nor the name of a key.");
        }
        if (allowGuest) all.add("Guests are allowed: any key at all has the right " + guestRight + ".");
        return all;
    }

    private void read(Section section, String[] heading) {
        if (heading[0].equals(GROUPS) && heading.length == 1) {
            section.entries().forEach(entry -> groups.put(entry.key(), Set.copyOf(members(section, entry))));
        } else if (heading[0].equals(ACLS)) {
            Map<String, Right> grants = heading.length == 1
                    ? everywhere
                    : byAgent.computeIfAbsent(new Glob(heading[1]), g -> new HashMap<>());
            section.entries().forEach(entry -> grants.put(entry.key(), granted(section, entry)));
        } else {
            throw section.error(
                    "unknown section.",
                    "The sections are [groups], [acls] and [acls AGENT]."
                            + Text.didYouMean(heading[0], List.of(GROUPS, ACLS)));
        }
    }

    private static List<String> members(Section section, Section.Entry entry) {
        List<String> members = Setting.splitList(entry.value());
        if (members.stream().allMatch(member -> AuthorizedKeys.words(member).size() == 1)) return members;
        throw section.error(
                entry, "a name holds no blank.", "Put commas between names, and a comment on a line of its own.");
    }

    private Right granted(Section section, Section.Entry entry) {
        var words = new ArrayList<String>();
        for (String word : Setting.splitList(entry.value())) {
            // A published SQData guide puts a user's name among the rights.
            if (isRight(word) || !users.contains(word)) words.add(word);
            else notes.add("[" + section.name() + "] " + entry.key() + ": " + word + " is no right, and is ignored.");
        }
        try {
            return highest(String.join(",", words));
        } catch (IllegalArgumentException e) {
            throw section.error(entry, "'" + entry.value() + "' is not a list of rights.", "" + e.getMessage());
        }
    }

    private Right guestRight(Section global) {
        if (isEntry(guestEntry)) return everywhere.getOrDefault(guestEntry, Right.NONE);
        try {
            return highest(guestEntry);
        } catch (IllegalArgumentException e) {
            throw global.error(
                    GUEST_ACL, "'" + guestEntry + "' is neither an entry of [acls] nor a right.", "" + e.getMessage());
        }
    }

    private boolean isEntry(String name) {
        if (name.equalsIgnoreCase(Right.NONE.name())) return false;
        return everywhere.containsKey(name) || byAgent.values().stream().anyMatch(grants -> grants.containsKey(name));
    }

    private Map<Glob, Right> agentRights(List<String> entries) {
        var rights = new LinkedHashMap<Glob, Right>();
        byAgent.forEach((glob, grants) -> highestOf(grants, entries).ifPresent(right -> rights.put(glob, right)));
        return rights;
    }

    private static Optional<Right> highestOf(Map<String, Right> grants, List<String> entries) {
        return entries.stream().filter(grants::containsKey).map(grants::get).reduce(Right::orHigher);
    }

    /** As in SQData, {@code none} voids the list that it stands in. */
    static Right highest(String list) {
        List<Right> rights = Setting.splitList(list).stream()
                .map(word -> Setting.parseChoice(word, Right.class))
                .toList();
        return rights.contains(Right.NONE) ? Right.NONE : rights.stream().reduce(Right.NONE, Right::orHigher);
    }

    static boolean isRight(String word) {
        return List.of(Right.values()).stream().anyMatch(right -> right.name().equalsIgnoreCase(word));
    }
}
