package dev.hopbound.rocketmq.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The chains with the highest scores of the last hour, each with the latest sighting that had its score. */
final class Ranking {
    static final int PLACES = 20;
    static final long KEPT_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** Highest first. */
    private final List<Place> places = new ArrayList<>();

    // What it takes to get a place, and until when. A stale read costs one sighting, or one needless look.
    private volatile int scoreToBeat;
    private volatile long nextExpiry;

    /** Takes no lock and allocates nothing. */
    boolean admits(int score, long millis) {
        return score > scoreToBeat || (score > 0 && millis >= nextExpiry);
    }

    synchronized void add(int score, Sighting sighting) {
        places.removeIf(
                place -> place.expiry() <= sighting.millis || (place.isOfChain(sighting) && place.score <= score));
        if (places.stream().noneMatch(place -> place.isOfChain(sighting))) {
            places.add(new Place(score, sighting));
            places.sort(Comparator.comparingInt(place -> -place.score));
        }
        if (places.size() > PLACES) {
            places.remove(PLACES);
        }
        scoreToBeat = places.size() < PLACES ? 0 : places.get(PLACES - 1).score;
        nextExpiry = places.stream().mapToLong(Place::expiry).min().orElse(0);
    }

    synchronized List<Map<String, Object>> at(long millis) {
        return places.stream()
                .filter(place -> place.expiry() > millis)
                .map(place -> place.sighting.facts())
                .collect(Collectors.toList());
    }

    private static final class Place {
        final int score;
        final Sighting sighting;

        Place(int score, Sighting sighting) {
            this.score = score;
            this.sighting = sighting;
        }

        long expiry() {
            return sighting.millis + KEPT_MILLIS;
        }

        boolean isOfChain(Sighting other) {
            return sighting.chain.equals(other.chain);
        }
    }
}
